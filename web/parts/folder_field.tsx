import type { ComponentChild } from "preact";
import { useData } from "../hooks";
import type { Folder } from "../types";

// Narrows a list of photos to a folder, and offers those of the library.
export function FolderField(props: {
  folder: string;
  onChange: (folder: string) => void;
}): ComponentChild {
  const { data } = useData<{ folders: Folder[] }>("library");
  return (
    <>
      <input
        aria-label="In folder"
        placeholder="In folder…"
        list="folders"
        value={props.folder}
        onChange={({ currentTarget }) => props.onChange(currentTarget.value)}
      />
      <datalist id="folders">
        {data?.folders.map(({ path }) => (
          <option key={path} value={path} />
        ))}
      </datalist>
    </>
  );
}
