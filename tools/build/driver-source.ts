import { cp } from 'node:fs/promises';
import path from 'node:path';
import { checkoutDriver, packedDriver } from '../paths.mjs';

/** Copies what `postinstall` needs to download or compile the SQLite driver. Its JavaScript is in the bundle. */
export async function copyDriverSource(): Promise<void> {
  for (const name of ['package.json', 'LICENSE', 'binding.gyp', 'src', 'deps'])
    await cp(path.join(checkoutDriver, name), path.join(packedDriver, name), { recursive: true });
}
