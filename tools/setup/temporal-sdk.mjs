// Installs Temporal's SDK beside its package, for the type checker, the linter and its tests.
import path from 'node:path';
import { root } from '../paths.mjs';
import { installLockfile } from './install-lockfile.mjs';

installLockfile(path.join(root, 'packages/temporal/sdk'), "Temporal's SDK");
