import { compile } from '@farero/base';
import { ProjectFileSchema, UserFileSchema } from './settings.schema.ts';

export const isUserFile = compile(UserFileSchema);
export const isProjectFile = compile(ProjectFileSchema);
