import { mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { RequestError } from '@agentclientprotocol/sdk/unstable';
import { codeOf } from '@farero/base';

export interface SavedTurn<Memory> {
  prompt: string;
  messages: string[];
  memory: Memory;
  /** The session's running total. */
  cost: number | undefined;
}

/** A folder for each session, with a file for each turn that it finished. */
export class SavedTurns<Memory> {
  readonly #root: string;

  constructor(stateDir: string) {
    this.#root = path.join(stateDir, 'sessions');
  }

  async create(session: string): Promise<void> {
    await mkdir(this.#folderOf(session), { recursive: true });
  }

  async save(session: string, index: number, turn: SavedTurn<Memory>): Promise<void> {
    const folder = this.#folderOf(session);
    // The process can be killed at any moment, and must not leave half a turn behind.
    await writeFile(path.join(folder, 'draft'), JSON.stringify(turn));
    await rename(path.join(folder, 'draft'), path.join(folder, `${index}.json`));
  }

  async load(session: string): Promise<SavedTurn<Memory>[]> {
    const folder = this.#folderOf(session);
    const names = await readdir(folder).catch((error: unknown) => {
      throw codeOf(error) === 'ENOENT' ? RequestError.sessionNotFound(session) : error;
    });
    const count = names.filter((name) => name.endsWith('.json')).length;
    const turns: SavedTurn<Memory>[] = [];
    for (let index = 0; index < count; index++) {
      turns.push(JSON.parse(await readFile(path.join(folder, `${index}.json`), 'utf8')) as SavedTurn<Memory>);
    }
    return turns;
  }

  #folderOf(session: string): string {
    if (!/^[\w-]+$/.test(session)) throw RequestError.sessionNotFound(session);
    return path.join(this.#root, session);
  }
}
