export const directories = ``;
