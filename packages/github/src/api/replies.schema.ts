// The parts of GitHub's replies that farero reads. Commits, refs and addresses go on to git, so their form is checked.
import { Type, type Static } from '@sinclair/typebox';

const commit = Type.String({ pattern: '^[0-9a-f]{40}([0-9a-f]{24})?$' });
const address = Type.String({ pattern: '^https?://[!-~]+$' });

export const PullSchema = Type.Object({
  number: Type.Integer(),
  html_url: address,
  title: Type.String(),
  body: Type.Union([Type.String(), Type.Null()]),
  state: Type.Union([Type.Literal('open'), Type.Literal('closed')]),
  merged: Type.Boolean(),
  head: Type.Object({ sha: commit, ref: Type.String() }),
  base: Type.Object({
    sha: commit,
    ref: Type.String({ pattern: '^[^\\u0000- ~^:?*[\\\\]+$' }),
    repo: Type.Object({ full_name: Type.String({ pattern: '^[\\w.-]+/[\\w.-]+$' }), clone_url: address }),
  }),
});

export const UserSchema = Type.Object({ id: Type.Integer() });
export const ViewerSchema = Type.Object({
  data: Type.Object({ viewer: Type.Object({ databaseId: Type.Integer() }) }),
});

export const BlobSchema = Type.Object({ content: Type.String(), encoding: Type.Literal('base64') });

export const FileSchema = Type.Object({
  sha: Type.Union([Type.String(), Type.Null()]),
  filename: Type.String(),
  previous_filename: Type.Optional(Type.String()),
  status: Type.String(),
  patch: Type.Optional(Type.String()),
});

export const ReviewSchema = Type.Object({
  html_url: address,
  user: Type.Union([UserSchema, Type.Null()]),
  body: Type.String(),
  state: Type.String(),
});

export type ChangedFile = Static<typeof FileSchema>;
export type Review = Static<typeof ReviewSchema>;
