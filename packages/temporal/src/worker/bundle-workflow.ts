import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import path from 'node:path';
import { replaceFile } from '@farero/base';
import type { Home } from '@farero/store';
import { loadSdk, sdkFolder } from '../sdk.ts';

/** Bundling the workflow with the SDK's runtime takes seconds, so the result is cached. */
export async function bundleWorkflow(home: Home): Promise<string> {
  const source = await readFile(new URL('temporal-workflow.js', import.meta.url));
  // The file goes beside the SDK, which it imports. The bundler fails on a path with a symlink.
  const folder = await realpath(path.join(sdkFolder(home), 'node_modules'));
  const stem = path.join(
    folder,
    `.workflow-${createHash('sha256').update(source).digest('hex').slice(0, 16)}`,
  );
  if (!existsSync(`${stem}.bundle.js`)) {
    const { bundleWorkflowCode, DefaultLogger } = loadSdk(home, 'worker');
    await replaceFile(`${stem}.js`, source, 0o644);
    const { code } = await bundleWorkflowCode({
      workflowsPath: `${stem}.js`,
      logger: new DefaultLogger('ERROR'),
    });
    await replaceFile(`${stem}.bundle.js`, Buffer.from(code), 0o644);
  }
  return `${stem}.bundle.js`;
}
