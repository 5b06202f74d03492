import { ensureDriver } from './sqlite-driver.mjs';
import { ensurePackages } from './steps.mjs';

if (!(ensurePackages() && (await ensureDriver()))) process.exit(1);
