export {
  deleteDirectory,
  listDirectories,
  raiseSequence,
  saveDirectory,
  type Directory,
  type TrustedKey,
} from './rows.ts';
