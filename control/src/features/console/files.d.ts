/** The built console, by path. scripts/build.mjs writes it. */
declare const files: Record<string, string>;
export default files;
