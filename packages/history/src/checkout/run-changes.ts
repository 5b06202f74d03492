export interface ChangedFile {
  path: string;
  change: 'added' | 'modified' | 'deleted';
  /** Git ignores it. */
  ignored?: true;
}

export interface InCheckout {
  /** The run's id. */
  id: string;
  checkout: string;
}

export interface RunChanges extends InCheckout {
  files: (ChangedFile & {
    /** Absent if it was changed in the checkout itself. */
    branch?: string;
    /** False for a file that is only named: an ignored one, since it may hold secrets, or one that is too large. */
    inPatch: boolean;
    /** Absent unless it is text, and in the patch. */
    lines?: { added: number; removed: number };
  })[];
  /** Changed with no copy kept, such as `node_modules/`. */
  unkept: string[];
  /** As `git apply` takes it. */
  patch: string;
}
