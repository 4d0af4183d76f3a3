// The entry of the script that is injected into pages.
export {};
