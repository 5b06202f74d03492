// Temporal's SDK, for tests that run a workflow in their own process.
import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { dist } from '../../paths.mjs';
import { SDK } from './cluster.ts';

export const loadSdk = (part) => createRequire(`${SDK}/`)(`@temporalio/${part}`);

const { bundleWorkflowCode, DefaultLogger, Runtime } = loadSdk('worker');
const logger = new DefaultLogger('ERROR');
Runtime.install({ logger, telemetryOptions: { logging: { filter: 'ERROR' } } });

export const builtWorkflow = () => readFileSync(path.join(dist, 'temporal-workflow.js'), 'utf8');

export function bundleWorkflow(name, source) {
  // The file goes beside the SDK, which it imports. The bundler fails on a path with a symlink.
  const workflowsPath = path.join(realpathSync(path.join(SDK, 'node_modules')), `.workflow-${name}.js`);
  writeFileSync(workflowsPath, source);
  return bundleWorkflowCode({ workflowsPath, logger });
}
