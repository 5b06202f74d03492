import { quote } from '@farero/base';
import type { Field } from '../field.schema.ts';
import { accepts, describeField } from '../values.ts';
import type { Scope } from './scope.ts';

/** Finds contradictions that the schema cannot, such as a default outside the range. */
export function readField(field: Field, scope: Scope): Field {
  const contradiction = (at: Scope, message: string, fix: string): void =>
    at.error({ code: 'invalid-field', message, fix });

  if (field.type === 'integer' && field.minimum > field.maximum) {
    contradiction(scope.at('minimum'), 'minimum is above maximum.', 'Swap them, or correct one.');
  } else if (field.type === 'string' && (field.minLength ?? 0) > field.maxLength) {
    contradiction(scope.at('minLength'), 'minLength is above maxLength.', 'Swap them, or correct one.');
  } else if (field.default !== undefined && !accepts(field, field.default)) {
    const message = `The field does not accept its own default, ${quote(field.default)}.`;
    contradiction(scope.at('default'), message, `Make it ${describeField(field)}.`);
  } else if (field.type === 'string') {
    const anyText = { ...field, enum: undefined };
    const misfit = field.enum?.findIndex((choice) => !accepts(anyText, choice)) ?? -1;
    if (misfit >= 0) {
      const message = `The choice ${quote(field.enum?.[misfit])} could never be given.`;
      contradiction(scope.at('enum', misfit), message, `Make it ${describeField(anyText)}.`);
    }
  }
  return field;
}
