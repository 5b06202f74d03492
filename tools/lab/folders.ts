import { homedir } from 'node:os';
import path from 'node:path';

/** Outside the checkout, so that no agent finds the project's own `node_modules` above its own. */
export const labFolder = process.env.FARERO_LAB ?? path.join(homedir(), '.cache', 'farero-lab');
export const labNode = path.join(labFolder, 'node');
/** A home folder that holds only Playwright's MCP server, since the tests have no registry to install it from. */
export const labBrowser = path.join(labFolder, 'browser');
export const labNpmCache = path.join(labFolder, 'npm-cache');
