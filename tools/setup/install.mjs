import { ensureDriver, ensurePackages } from './steps.mjs';

if (!(ensurePackages() && ensureDriver())) process.exit(1);
