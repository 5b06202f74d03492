// Pure helpers that need nothing of Node. In a browser bundle, `@farero/sdk` resolves to this file.
export { formatModelChoice, isAgentFile, shortName } from '@farero/roles';
export {
  costFigure,
  missWords,
  taskStatusAfter,
  tokenFigure,
  totalTokens,
  waitsForQuota,
} from '@farero/workflows';
