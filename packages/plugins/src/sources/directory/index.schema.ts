import { Type, type Static } from '@sinclair/typebox';

const word = Type.String({ minLength: 1 });

/** Unknown fields are allowed, since an index may hold more than this release reads. */
export const EnvelopeSchema = Type.Object({
  payload: Type.String(),
  signatures: Type.Array(Type.Object({ keyId: Type.String(), signature: Type.String() }), { maxItems: 64 }),
});

const EntrySchema = Type.Object({
  id: word,
  name: word,
  version: word,
  description: Type.Optional(Type.String()),
  source: Type.Object({ url: word, sha256: Type.String({ pattern: '^[0-9a-fA-F]{64}$' }) }),
  digest: Type.Optional(Type.String()),
  withdrawn: Type.Optional(Type.Unknown()),
});

export const IndexSchema = Type.Object({
  version: Type.Literal(1),
  sequence: Type.Integer({ minimum: 0, maximum: Number.MAX_SAFE_INTEGER }),
  expiresAt: Type.Integer({ minimum: 0, maximum: 8.64e15 }),
  entries: Type.Array(EntrySchema),
});

export type Envelope = Static<typeof EnvelopeSchema>;
export type Entry = Static<typeof EntrySchema>;
export type Index = Static<typeof IndexSchema>;
