/** The options of a template that list some of its roles, or `all`. */
export const ROLE_OPTIONS = ['requireRoles', 'reviewLast'] as const;
