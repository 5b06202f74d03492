// Builds dist/ if it is out of date.
import { ensureBuild } from './steps.mjs';

if (!ensureBuild()) process.exit(1);
