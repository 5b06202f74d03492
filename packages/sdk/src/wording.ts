// Pure helpers that need nothing of Node. In a browser bundle, `@farero/sdk` resolves to this file.
export { placeWords, raisedByWords } from '@farero/history';
export { formatModelChoice, isAgentFile, matchChoice, shortName, type ModelOnOffer } from '@farero/roles';
export {
  addUsage,
  costFigure,
  hasWriter,
  missWords,
  standingFigure,
  stands,
  hasUnknownCost,
  NO_USAGE,
  taskStatusAfter,
  tokenFigure,
  totalTokens,
  waitsForQuota,
} from '@farero/workflows';
export { leftByUndo, undoSteps } from './runs/undo-words.ts';
