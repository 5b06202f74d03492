// The engine imports this at start-up, so nothing here may lead to a protocol SDK.
export { OFFLINE_MODELS, offlineProvider } from './offline/provider.ts';
export { replacedProgramError } from './replaced.ts';
export { createSampleRepository } from './sample/create.ts';
export { parseScript } from './simulate/parse-script.ts';
export { simulateProvider } from './simulate/provider.ts';
