import { MIN_SECRET_LENGTH } from '@farero/base';

export class Secrets {
  readonly #onSecret: (name: string, value: string) => void;
  readonly #known = new Set<string>();
  readonly #withheld = new Set<string>();

  constructor(onSecret: (name: string, value: string) => void = () => undefined) {
    this.#onSecret = onSecret;
  }

  /** Every value that is masked so far. */
  get known(): string[] {
    return [...this.#known];
  }

  /** Short values are not masked: they are dummy keys such as `none`, and masking them would damage reports. */
  mask(name: string, value: unknown): void {
    if (typeof value !== 'string' || value.length < MIN_SECRET_LENGTH) return;
    this.#known.add(value);
    this.#onSecret(name, value);
  }

  /** Keeps a value out of the agent's variables, under whatever name. */
  withhold(value: string): void {
    if (value.length >= MIN_SECRET_LENGTH) this.#withheld.add(value);
  }

  withoutWithheld(env: Record<string, string | undefined>): Record<string, string> {
    return Object.fromEntries(
      Object.entries(env).filter(
        (entry): entry is [string, string] => entry[1] !== undefined && !this.#withheld.has(entry[1]),
      ),
    );
  }
}
