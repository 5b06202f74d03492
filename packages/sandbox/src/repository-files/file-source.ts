export interface SizedFile {
  path: string;
  size: number;
}

/** A work tree or a commit. Each path is from its top, which is '', and has no link among its folders. */
export interface FileSource {
  /** The work tree's top, against which an absolute link is read. */
  top: string;
  /** Every file and link that git does not ignore. */
  paths: string[];
  /** Undefined if there is nothing, or something else such as a pipe. A `submodule` is one whose commit the checkout lacks. */
  kindOf(path: string): 'file' | 'program' | 'folder' | 'link' | 'submodule' | undefined;
  /** What a folder holds, apart from ignored folders of dependencies or build output. */
  namesIn(folder: string): string[];
  readLink(path: string): Promise<string>;
  /** Whether the path belongs to the engine and not to the repository. */
  isHidden(path: string): boolean;
  isIgnored(path: string): Promise<boolean>;
  measure(paths: string[]): Promise<SizedFile[]>;
  /** Leaves out a file that cannot be read. */
  read(files: SizedFile[]): Promise<Map<string, Uint8Array>>;
}
