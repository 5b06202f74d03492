import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';

/**
 * The lockfile's packages that are absent or at another version. Modification times would not do, since
 * switching branches also touches the lockfile.
 * @param {string} checkout
 * @returns {string[]}
 */
export function missingPackages(checkout) {
  /** @type {{ packages: Record<string, { version?: string, link?: boolean, optional?: boolean }> }} */
  const lockfile = JSON.parse(readFileSync(path.join(checkout, 'package-lock.json'), 'utf8'));
  return Object.entries(lockfile.packages)
    .filter(([folder, { optional }]) => folder.includes('node_modules/') && !optional)
    .filter(([folder, { version, link }]) => {
      const manifest = path.join(checkout, folder, 'package.json');
      if (!existsSync(manifest)) return true;
      return !link && JSON.parse(readFileSync(manifest, 'utf8')).version !== version;
    })
    .map(([folder]) => folder);
}
