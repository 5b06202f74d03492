import { homedir } from 'node:os';
import path from 'node:path';

/** Holds one conda prefix for each toolchain. Each test puts the ones that it needs into its own HOME. */
export const toolchainsFolder =
  process.env.FARERO_TOOLCHAINS ?? path.join(homedir(), '.cache', 'farero-toolchains');
