import type { FindingView } from '../run-view.ts';

/** A run's diff, to be read a file and a page at a time, with its findings on their lines. */
export interface DiffReader {
  /** `made` is what the run changed. A run with findings that changed nothing has the change that it `reviewed`. */
  of: 'made' | 'reviewed';
  /** With `reviewed`, if it saw uncommitted files: they were `kept`, are shown as they are `now`, or are `missing`. */
  uncommitted?: 'kept' | 'now' | 'missing';
  /** Opening it again would give the same. */
  isFinal: boolean;
  /** Those with findings come first. A file that has a finding is listed even if it is unchanged. */
  files: DiffFile[];
  /** Changed with no copy kept, such as `node_modules/`. */
  unkept: string[];
  read(key: string, request: DiffRequest): Promise<DiffPage>;
}

export interface DiffFile {
  key: string;
  path: string;
  renamedFrom?: string;
  /** Absent if it was changed in the checkout itself. */
  branch?: string;
  change: 'added' | 'modified' | 'deleted' | 'renamed' | 'unchanged' | 'unknown';
  /** The ids of its findings. */
  findings: string[];
}

export interface DiffRequest {
  /** From 0. By default, the page that has `finding`, or else the first. */
  page?: number;
  finding?: string;
  /** Also the lines that are far from any change or finding. */
  whole?: boolean;
}

export interface DiffPage {
  /** Why it has no lines. An ignored file may hold secrets. */
  withheld?: 'ignored' | 'binary' | 'too-large' | 'missing';
  /** What its lines do not show, such as that it has become a link. */
  notes: string[];
  added: number;
  removed: number;
  page: number;
  pages: number;
  /** Whether `whole` would give more lines. */
  isFolded: boolean;
  /** Runs of lines that follow each other. */
  hunks: DiffLine[][];
  /** On the first page: the findings whose lines are not in this version of the file. */
  unplaced: FindingView[];
}

export interface DiffLine {
  text: string;
  /** Its numbers. An added line has none before, and a removed one none after. */
  before?: number;
  after?: number;
  /** It is one of a finding's lines. */
  isMarked?: true;
  /** The findings whose last line it is. */
  findings?: FindingView[];
}
