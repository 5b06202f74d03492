import type { ObjectiveOptions, PlanOptions } from '@farero/planner';
import type { DriveOptions, ResumeOptions } from '@farero/runner';

export interface StartOptions extends PlanOptions, ObjectiveOptions, DriveOptions {}

export type ContinueOptions = ResumeOptions & Pick<PlanOptions, 'models'>;
