// A browser says nothing useful when a download fails, so the app looks before it starts one.

import type { ComponentChild } from "preact";
import { address } from "../api";
import { useData } from "../hooks";
import { complain, keyed } from "../store";
import { counted, fileName } from "../text";
import type { ZipContents } from "../types";
import { Dialog } from "./dialog";
import { Pending } from "./states";

interface Props {
  href: string;
  name: string;
  primary?: boolean;
  children: ComponentChild;
}

async function download(href: string, name: string): Promise<void> {
  const response = await fetch(href, { method: "HEAD" }).catch(() => undefined);
  if (response?.ok)
    return Object.assign(document.createElement("a"), { href, download: name }).click();
  const cause =
    response?.status === 400
      ? "It was moved, changed or unplugged. Scan its folder again."
      : "Is “facespan serve” still running?";
  complain(new Error(`${name} cannot be downloaded. ${cause}`));
}

export function Download({ href, name, primary, children }: Props): ComponentChild {
  return (
    <a
      class={primary ? "button primary" : "button"}
      href={href}
      download={name}
      onClick={(event) => {
        event.preventDefault();
        void download(href, name);
      }}
    >
      {children}
    </a>
  );
}

function ZipChoice({ name, contents }: { name: string; contents: ZipContents }): ComponentChild {
  const { confirmed, unconfirmed, missing } = contents;
  return (
    <>
      <p>
        {name} is named in {counted(confirmed, "photo or video", "photos and videos")}.
        {unconfirmed > 0 &&
          ` ${counted(unconfirmed, "more looks", "more look")} like them, but nobody has confirmed that.`}
      </p>
      {missing.length > 0 && (
        <details>
          <summary>{counted(missing.length, "file is", "files are")} out of reach</summary>
          {missing.slice(0, 200).map(({ path, error }) => (
            <div key={path} class="path">
              {fileName(path)}: {error}
            </div>
          ))}
        </details>
      )}
      <div class="bar start">
        {confirmed > 0 && (
          <Download primary href={keyed("zip", { name, confirmed: 1 })} name={`${name}.zip`}>
            Download {confirmed} confirmed
          </Download>
        )}
        {unconfirmed > 0 && (
          <Download href={keyed("zip", { name })} name={`${name}.zip`}>
            Download with {unconfirmed} unconfirmed
          </Download>
        )}
      </div>
    </>
  );
}

export function Zip({ name, onClose }: { name: string; onClose: () => void }): ComponentChild {
  const loading = useData<ZipContents>(address("zip/contents", { name }));
  return (
    <Dialog title="Download a zip" onClose={onClose}>
      {loading.data ? <ZipChoice name={name} contents={loading.data} /> : <Pending {...loading} />}
    </Dialog>
  );
}
