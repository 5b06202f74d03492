import { unescape } from 'node:querystring';
import { FareroError, hostOfUrl, secretsIn } from '@farero/base';
import type { Launch } from '../profiles/profile.ts';
import type { Destination } from './forward.ts';
import { keyFromCommand, type KeyCommand } from './key-command.ts';
import { KeyRelay, newStandIn, type Secret } from './relay.ts';

export const BEARER = { authorization: 'Bearer ' };
export const ANTHROPIC_KEY = { 'x-api-key': '' };
export const AZURE_KEY = { 'api-key': '' };
export const GOOGLE_KEY = { 'x-goog-api-key': '' };

/** These hold no secret, and agents add their own values to them. */
const PLAIN_HEADER = /^(anthropic-(beta|version)|openai-beta|user-agent|accept|content-type)$/i;
const SECRET_NAME = /key|token|secret|auth|cookie/i;
/** A shorter value is masked only if its name matches `SECRET_NAME`. */
const MIN_UNNAMED_SECRET_CHARS = 20;

type Places = Pick<Secret, 'headers' | 'parameter'>;
type EndpointLaunch = Pick<Launch, 'sandboxed' | 'task' | 'secrets' | 'onStarted' | 'onExit' | 'onRelayed'>;

export interface Address extends Pick<Destination, 'env' | 'client'> {
  /** The user's base URL. */
  configured: string | undefined;
  /** The vendor's base URL. */
  usual: string | undefined;
  /** The name of the setting, for errors. */
  setting: string;
}

export interface Route {
  /** The base URL to give the agent. Undefined if it connects directly. */
  relayUrl?: string;
  hosts: string[];
  usualHosts: string[];
}

/**
 * A model's endpoint and its secrets. Each method takes a secret and returns what to give the agent: at level `os` a
 * random stand-in, which the relay swaps for the secret, and else the secret itself. Call `open` last.
 */
export class ModelEndpoint {
  readonly #launch: EndpointLaunch;
  readonly #isRelayed: boolean;
  readonly #secrets = new Map<string, Secret>();

  /** A request that `isSigned`, as for AWS, cannot be relayed: the signature covers its host and its headers. */
  constructor(launch: EndpointLaunch, { isSigned = false } = {}) {
    this.#launch = launch;
    this.#isRelayed = launch.sandboxed && !isSigned;
  }

  key(name: string, value: string, headers: Secret['headers']): string {
    this.#protect(name, value);
    return this.#standInFor(value, { headers });
  }

  header(name: string, value: string): string {
    if (PLAIN_HEADER.test(name)) return value;
    return this.#replaceConfigured(name, value, { headers: { [name.toLowerCase()]: '' } });
  }

  parameter(name: string, value: string): string {
    return this.#replaceConfigured(name, value, { headers: {}, parameter: name });
  }

  /** Only for level `os`. Without a sandbox, the agent runs the command itself. */
  keyCommand(command: KeyCommand, headers: Secret['headers']): string {
    return this.#add({ headers, ...keyFromCommand(command, this.#launch) });
  }

  async open({ configured, usual, setting, ...connection }: Address): Promise<Route> {
    const address = configured || usual || '';
    const host = hostOfUrl(address);
    const hasLogin = host !== undefined && this.#protectLogin(address);
    if (this.#secrets.size === 0 && !(hasLogin && this.#isRelayed)) {
      const hosts = host === undefined ? [] : [host];
      return configured ? { hosts, usualHosts: [] } : { hosts: [], usualHosts: hosts };
    }
    if (host === undefined) {
      // An address may hold a password, so it is not quoted.
      throw new FareroError('invalid', 'agent-settings', `${setting} gives no address to send the key to.`, {
        hint: "Set it to the model's base URL, which starts with https:// or http://.",
      });
    }
    const { secrets, onRelayed: onTokens } = this.#launch;
    const destination = { ...connection, url: new URL(address), secrets: () => secrets.known, onTokens };
    const relay = await KeyRelay.open(destination, this.#secrets);
    this.#launch.onExit(() => relay.close());
    // An agent that only lists its models may send no request.
    if (this.#launch.task) this.#launch.onStarted(() => relay.prepare());
    return { relayUrl: relay.url, hosts: [new URL(relay.url).host], usualHosts: [] };
  }

  /** Returns whether the address holds a login. */
  #protectLogin(address: string): boolean {
    const url = new URL(address);
    const [user, password] = [unescape(url.username), unescape(url.password)];
    if (user + password === '') return false;
    const { secrets } = this.#launch;
    for (const part of [`${user}:${password}`, ...secretsIn('', address, false)]) secrets.mask('LOGIN', part);
    if (this.#isRelayed) secrets.withhold(address);
    return true;
  }

  #replaceConfigured(name: string, value: string, places: Places): string {
    if (value === '') return value;
    if (SECRET_NAME.test(name) || value.length >= MIN_UNNAMED_SECRET_CHARS) this.#protect(name, value);
    return this.#standInFor(value, places);
  }

  #protect(name: string, value: string): void {
    const { secrets } = this.#launch;
    const bare = value.replace(/^(Bearer|Basic) +/i, '').trim();
    secrets.mask(name, bare);
    if (this.#isRelayed) for (const form of [value, bare]) secrets.withhold(form);
  }

  #standInFor(value: string, places: Places): string {
    return this.#isRelayed ? this.#add({ ...places, read: () => value.trim() }) : value;
  }

  #add(secret: Secret): string {
    const standIn = newStandIn();
    this.#secrets.set(standIn, secret);
    return standIn;
  }
}
