import type { ErrorObject } from 'ajv';

/**
 * For a value that fits no branch of a union, ajv lists what every branch disliked.
 * This keeps only the errors of the branch that the author evidently meant.
 */
export function narrowUnions(errors: readonly ErrorObject[]): ErrorObject[] {
  const kept: ErrorObject[] = [];
  for (const error of errors) {
    if (error.keyword !== 'anyOf') {
      kept.push(error);
      continue;
    }
    // A union's error directly follows those of its branches.
    const start = kept.findLastIndex((earlier) => branchOf(earlier, error) === undefined) + 1;
    for (const chosen of chooseBranch(error, kept.splice(start))) kept.push(chosen);
  }
  return kept;
}

function branchOf(error: ErrorObject, union: ErrorObject): number | undefined {
  const inside =
    error.schemaPath.startsWith(`${union.schemaPath}/`) &&
    `${error.instancePath}/`.startsWith(`${union.instancePath}/`);
  return inside ? Number.parseInt(error.schemaPath.slice(union.schemaPath.length + 1), 10) : undefined;
}

function chooseBranch(union: ErrorObject, errors: ErrorObject[]): ErrorObject[] {
  const branches: ErrorObject[][] = [];
  for (const error of errors) (branches[branchOf(error, union) ?? 0] ??= []).push(error);

  const isHere = (error: ErrorObject): boolean => error.instancePath === union.instancePath;
  const isWrongKind = (error: ErrorObject): boolean => error.keyword === 'type' && isHere(error);
  const isWrongTag = (error: ErrorObject): boolean =>
    error.keyword === 'const' && !error.instancePath.includes('/', union.instancePath.length + 1);

  const [closest] = branches
    .filter((branch) => !branch.some((error) => isWrongKind(error) || isWrongTag(error)))
    .sort((a, b) => a.length - b.length);
  if (closest !== undefined) return closest;

  const tags = errors.filter(isWrongTag);
  const [tag] = tags;
  if (tag !== undefined) {
    const allowedValues = tags
      .filter((other) => other.instancePath === tag.instancePath)
      .map((other) => other.schema);
    return [{ ...tag, keyword: 'enum', schemaPath: union.schemaPath, params: { allowedValues } }];
  }
  const types = errors.filter(isWrongKind).flatMap((error) => error.params.type as string | string[]);
  return [{ ...union, keyword: 'type', params: { type: [...new Set(types)] } }];
}
