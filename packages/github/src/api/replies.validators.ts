import { compile } from '@farero/base';
import {
  BlobSchema,
  FileSchema,
  PullSchema,
  ReviewSchema,
  UserSchema,
  ViewerSchema,
} from './replies.schema.ts';

export const validatePull = compile(PullSchema);
export const validateUser = compile(UserSchema);
export const validateViewer = compile(ViewerSchema);
export const validateBlob = compile(BlobSchema);
export const validateFile = compile(FileSchema);
export const validateReview = compile(ReviewSchema);
