// An agent may be at work among the files. If it put a link in place of one, or of its folder, between a look at the
// path and the copy, any file of the person's would be copied. So each is opened first, and read by its descriptor.
import {
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fstatSync,
  futimesSync,
  mkdirSync,
  openSync,
  readlinkSync,
  readSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { codeOf } from '@farero/base';
import { ifAccessible, isRealFolder } from '../paths.ts';
import { onDisk, toRaw, toText } from '../raw-paths.ts';

/** The part of a copy that one thread makes. */
export interface CopyBatch {
  source: string;
  dest: string;
  /** The raw paths to copy, by their folder, which is '' for the top. */
  folders: [folder: string, paths: string[]][];
  /** If set, larger files and those that cannot be read are left out. */
  maxBytes?: number;
}

type Path = string | Buffer;

const { COPYFILE_EXCL, COPYFILE_FICLONE, O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK } = constants;
/** Linux has a link here for each open descriptor. Elsewhere a path has to be followed again. */
const DESCRIPTORS = '/proc/self/fd';
const hasDescriptors = existsSync(DESCRIPTORS);
/** The file is gone, as a build or an editor may do at any time, or it is a socket, or the target is there already. */
const NOTHING_TO_COPY = ['ENOENT', 'ENXIO', 'EOPNOTSUPP', 'EEXIST'];
/** A file that fits here is quicker to read and write than to hand to `copyFile`. */
const buffer = Buffer.allocUnsafe(64 * 1024);

/** Returns the paths that it left out because of `maxBytes`. */
export async function copyBatch({ source, dest, folders, maxBytes }: CopyBatch): Promise<string[]> {
  const leftOut: string[] = [];
  for (const [folder, paths] of folders) {
    const fd = openRealFolder(source, folder);
    if (fd === undefined) continue;
    try {
      mkdirSync(onDisk(dest, folder), { recursive: true });
      for (const path of paths) {
        const file = hasDescriptors
          ? onDisk(`${DESCRIPTORS}/${fd}`, path.slice(folder.length))
          : onDisk(source, path);
        if (!(await copyEntry(file, onDisk(dest, path), maxBytes))) leftOut.push(path);
      }
    } finally {
      closeSync(fd);
    }
    // On the engine's own thread, other tasks need their turn.
    await setImmediate();
  }
  return leftOut;
}

/** Undefined if it is gone or lies behind a link: git still lists the files of a folder that a link has replaced. */
function openRealFolder(source: string, folder: string): number | undefined {
  const fd = ifAccessible(() => openSync(onDisk(source, folder), O_DIRECTORY));
  if (fd === undefined) return undefined;
  const isReal = hasDescriptors
    ? readlinkSync(`${DESCRIPTORS}/${fd}`, 'latin1') === resolve(toRaw(source), folder)
    : isRealFolder(resolve(source, toText(folder)));
  if (isReal) return fd;
  closeSync(fd);
  return undefined;
}

/** False if the file is left out because of `maxBytes`. */
async function copyEntry(file: Path, target: Path, maxBytes: number | undefined): Promise<boolean> {
  let fd: number | undefined;
  try {
    fd = openSync(file, O_NOFOLLOW | O_NONBLOCK);
    const stats = fstatSync(fd);
    if (!stats.isFile()) return true;
    if (stats.size > (maxBytes ?? Infinity)) return false;
    if (stats.size < buffer.length && readSync(fd, buffer) === stats.size) {
      writeCopy(target, buffer.subarray(0, stats.size), stats);
    } else {
      // Without the first flag Node truncates the new file, which makes ext4 write it to the disk at once.
      await copyFile(
        hasDescriptors ? `${DESCRIPTORS}/${fd}` : file,
        target,
        COPYFILE_EXCL | COPYFILE_FICLONE,
      );
      utimesSync(target, stats.atimeMs / 1000, stats.mtimeMs / 1000);
    }
  } catch (error) {
    const code = codeOf(error) ?? '';
    if (code === 'EACCES' && fd === undefined && maxBytes !== undefined) return false;
    if (code === 'ELOOP') copyLink(file, target);
    else if (!NOTHING_TO_COPY.includes(code)) throw error;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
  return true;
}

function writeCopy(target: Path, content: Buffer, { mode, atimeMs, mtimeMs }: Stats): void {
  const fd = openSync(target, 'wx', 0o600);
  try {
    writeFileSync(fd, content);
    fchmodSync(fd, mode);
    futimesSync(fd, atimeMs / 1000, mtimeMs / 1000);
  } finally {
    closeSync(fd);
  }
}

function copyLink(link: Path, target: Path): void {
  try {
    symlinkSync(readlinkSync(link, 'buffer'), target);
  } catch (error) {
    // `EINVAL` says that it is no longer a link.
    if (![...NOTHING_TO_COPY, 'EINVAL'].includes(codeOf(error) ?? '')) throw error;
  }
}
