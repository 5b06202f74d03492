export { codeOf, FareroError, messageOf, type FailureStatus } from './error.ts';
export { nearest, suggest } from './nearest.ts';
