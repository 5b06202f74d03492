import { quote, suggest, type JsonDocument, type JsonPath } from '@farero/base';
import { placeOf, type Findings, type Problem } from '../findings.ts';
import type { Tree } from '../tree/tree.ts';

interface Reading {
  document: JsonDocument;
  tree: Tree;
  findings: Findings;
}

/** A place in the manifest. Problems reported through it get that place's line. */
export class Scope {
  readonly reading: Reading;
  readonly #path: JsonPath;

  constructor(reading: Reading, path: JsonPath = []) {
    this.reading = reading;
    this.#path = path;
  }

  at(...path: JsonPath): Scope {
    return new Scope(this.reading, [...this.#path, ...path]);
  }

  error(problem: Problem): void {
    this.reading.findings.error(placeOf(this.reading.document, this.#path), problem);
  }

  warn(problem: Problem): void {
    this.reading.findings.warn(placeOf(this.reading.document, this.#path), problem);
  }

  /** Reports `name` unless it is a key of `declared`. */
  checkReference(kind: string, name: string, declared: object = {}): void {
    if (Object.hasOwn(declared, name) || this.reading.findings.isFull) return;
    this.error({
      code: 'unknown-reference',
      message: `No ${kind} is named ${quote(name)}.`,
      fix: suggest(name, Object.keys(declared), 'Declare it, or remove this reference.'),
    });
  }

  checkReferences(kind: string, names: readonly string[], declared?: object): void {
    names.forEach((name, index) => this.at(index).checkReference(kind, name, declared));
  }

  /** Reads each entry of a record, with that entry's scope. */
  mapEntries<T, R>(
    record: Record<string, T> | undefined,
    read: (item: T, scope: Scope, name: string) => R,
  ): Record<string, R> {
    return Object.fromEntries(
      Object.entries(record ?? {}).map(([name, item]) => [name, read(item, this.at(name), name)]),
    );
  }
}
