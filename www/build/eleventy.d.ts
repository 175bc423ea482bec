// As much of Eleventy as pages.js uses. It comes with no declarations of its own.
declare module "@11ty/eleventy" {
  export interface Config {
    setLibrary(extension: string, library: unknown): void;
    setTemplateFormats(formats: string[]): void;
    addPlugin(plugin: unknown, options?: object): void;
    addGlobalData(name: string, value: unknown): void;
    addTemplate(path: string, contents: string, data: object): void;
    addTransform(name: string, transform: (this: { page: { url: string } }, html: string) => Promise<string>): void;
  }
  export const IdAttributePlugin: unknown;
  export default class Eleventy {
    constructor(input: string, output: string, options: { quietMode: boolean; configPath: false; config(config: Config): void });
    write(): Promise<unknown>;
  }
}
