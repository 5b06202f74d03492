export const commands = ``;
