export const runs = ``;
