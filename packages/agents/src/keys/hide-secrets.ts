import { Transform, type Readable } from 'node:stream';
import { formsOf, MIN_SECRET_LENGTH } from '@farero/base';

/** Unlike a dummy key such as `lm-studio`, or an address in a header, no model writes such a value by chance. */
const GENERATED = /^(?=.*\d)(?!.*:\/\/).{16,}$/;

/** Puts stars in place of the secrets that a server quotes. Lengths stay the same, so the answer's framing holds. */
export class SecretHider {
  /** As bytes, one in each character. */
  readonly #forms: string[];

  /** A successful answer may be a model's work, which must not be changed by mistake. */
  constructor(secrets: string[], { isSuccess, sent }: { isSuccess: boolean; sent?: ReadonlySet<string> }) {
    this.#forms = secrets
      .filter((secret) => (isSuccess ? GENERATED.test(secret) : secret.length >= MIN_SECRET_LENGTH))
      .flatMap(byteFormsOf)
      .filter((form) => !sent?.has(form))
      .sort((a, b) => b.length - a.length);
  }

  hide(text: string): string {
    return this.#forms.reduce((rest, form) => rest.replaceAll(form, '*'.repeat(form.length)), text);
  }

  /** Holds back only an end that may be the start of a secret, so a whole event is passed on at once. */
  stream(): Transform {
    let held = '';
    return new Transform({
      transform: (chunk: Buffer, _encoding, done) => {
        const text = this.hide(held + chunk.toString('latin1'));
        const cut = Math.min(text.length, ...this.#forms.map((form) => startOfPart(form, text)));
        held = text.slice(cut);
        done(null, Buffer.from(text.slice(0, cut), 'latin1'));
      },
      flush: (done) => done(null, Buffer.from(held, 'latin1')),
    });
  }
}

/**
 * Collects the forms of `secrets` in a request's body as that is read. The agent has those already, and its model may
 * write them in a path or a file: a header that names the project, or a local gateway's key that the repository holds.
 */
export function watchSentSecrets(body: Readable, secrets: string[]): ReadonlySet<string> {
  const forms = secrets.flatMap(byteFormsOf);
  const longest = Math.max(1, ...forms.map((form) => form.length));
  const sent = new Set<string>();
  let text = '';
  // Paused, since a listener would start the flow before the proxy is ready for it.
  body.pause().on('data', (chunk: Buffer) => {
    text = text.slice(-longest) + chunk.toString('latin1');
    for (const form of forms) if (text.includes(form)) sent.add(form);
  });
  return sent;
}

function byteFormsOf(secret: string): string[] {
  return [...new Set(formsOf(secret))].map((form) => Buffer.from(form).toString('latin1'));
}

/** Where the longest end of `text` begins that is a start of `form`. */
function startOfPart(form: string, text: string): number {
  let start = Math.max(0, text.length - form.length);
  while (!form.startsWith(text.slice(start))) start++;
  return start;
}
