// Installs GitHub's OpenAPI description and the SARIF schema, which tests check requests and output against.
import path from 'node:path';
import { root } from '../paths.mjs';
import { installLockfile } from './install-lockfile.mjs';

installLockfile(path.join(root, 'tools/github/published'), "GitHub's API description and the SARIF schema");
