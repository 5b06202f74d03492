export { handleOf } from '../guide/guide.ts';
export { maskStoredKeys } from '../keys/mask-keys.ts';
export { commandAvailability, PERSON } from '../guide/availability.ts';
export { keyChecker, listPackageKeys, setKey, unsetKey } from '../keys/keys.ts';
export type { KeyStatus } from '../keys/keys.ts';
export { chooseKey, type ChosenKey } from '../keys/choose-key.ts';
export { executeCommand, type Execution } from './execute.ts';
export type { Site } from './launch.ts';
export { prepareCommand, requireCommand, type PreparedCommand } from './prepare.ts';
