// Installs the dependencies but not the SQLite driver, so that the linter need not wait for it to compile.
import { ensurePackages } from '../setup/steps.mjs';

if (!ensurePackages()) process.exit(1);
