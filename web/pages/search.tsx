import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import { address, post } from "../api";
import { useData, useLoaded, useWindowEvent } from "../hooks";
import { remember } from "../navigation";
import { Grid } from "../parts/grid";
import { NameField } from "../parts/name_field";
import { FacePicture, fitted, placed, view } from "../parts/pictures";
import { Empty, Pending } from "../parts/states";
import { link } from "../store";
import { counted, fileName, timeText } from "../text";
import type { Found, Search } from "../types";

const MOST_FILES = 5000;
const MOST_BYTES = 64 * 2 ** 20 - 4096; // The server's limit, less the form around the photo.

// The photos that were searched with, by the ids in this page's addresses, so that Back finds them.
const photos = new Map<string, File>();

function Hits({ found }: { found: Found }): ComponentChild {
  const hits = found.files.flatMap(({ path, faces }) => faces.map((face) => ({ ...face, path })));
  if (hits.length === 0) return <Empty title="Not seen in any photo or video" />;
  const card = (hit?: (typeof hits)[number]): ComponentChild =>
    hit && (
      <button class="card" onClick={() => view(hit, hits)}>
        <FacePicture id={hit.id} />
        {hit.start !== undefined && <span class="badge">▶ {timeText(hit.start)}</span>}
        <strong title={hit.path}>{fileName(hit.path)}</strong>
        <span class="hint">{hit.name ?? `${hit.similarity.toFixed(3)} alike`}</span>
      </button>
    );
  return (
    <>
      <p class="hint">
        In {counted(found.total, "file")}, best first
        {found.total > found.files.length && `; the first ${found.files.length} are shown`}. About
        one in {Math.round(1 / found.false_match_rate).toLocaleString("en")} faces of other people
        is listed by mistake.
      </p>
      <Grid
        count={hits.length}
        width={120}
        height={(width) => width + 58}
        idAt={(index) => `${hits[index]?.id} ${hits[index]?.path}`}
        cell={(index) => card(hits[index])}
      />
    </>
  );
}

function ByName({ name }: { name: string }): ComponentChild {
  const loading = useData<Found>(address("find", { name, limit: MOST_FILES }));
  return loading.data ? <Hits found={loading.data} /> : <Pending {...loading} />;
}

function searchWith(file: File): Promise<Search> {
  if (file.size > MOST_BYTES)
    return Promise.reject(new Error(`${file.name} is larger than 64 MiB.`));
  const form = new FormData();
  form.append("photo", file);
  return post(address("search", { limit: MOST_FILES, preview: 1 }), form);
}

function ByPhoto({
  id,
  file,
  box,
}: {
  id: string;
  file: File;
  box: string | null;
}): ComponentChild {
  const loading = useLoaded(id, () => searchWith(file));
  const [picked, setPicked] = useState(box ? Number(box) : undefined);
  const pick = (index: number): void => {
    setPicked(index);
    remember("search", { photo: id, box: index });
  };
  if (loading.error) return <Empty title="That cannot be searched for">{loading.error}</Empty>;
  if (!loading.data) return <Pending />;
  const { size, faces, preview, main } = loading.data;
  const chosen = picked ?? main ?? 0;
  const face = faces[chosen];
  return (
    <>
      <div class="picture" style={fitted(size, 36)}>
        <img src={preview} alt="" />
        {faces.map(({ box, name }, index) => (
          <button
            key={index}
            class={index === chosen ? "box chosen" : "box"}
            style={placed(box, size)}
            onClick={() => pick(index)}
          >
            <span>{name ?? "Unknown"}</span>
          </button>
        ))}
      </div>
      {face ? (
        <>
          <h2>
            {face.name ? (
              <a href={link("person", { name: face.name })}>{face.name}</a>
            ) : face.reason ? (
              `Unknown: ${face.reason}`
            ) : (
              "Nobody who has a name here"
            )}
            {faces.length > 1 && <small class="hint"> Choose another box for someone else.</small>}
          </h2>
          <Hits found={face.found} />
        </>
      ) : (
        <Empty title="No face was found in this photo" />
      )}
    </>
  );
}

export function SearchPage({ query }: { query: URLSearchParams }): ComponentChild {
  const name = query.get("name");
  const id = query.get("photo") ?? "";
  const given = photos.get(id);
  const take = (files?: FileList | null): void => {
    if (!files?.[0]) return;
    const photo = String(Date.now());
    photos.set(photo, files[0]);
    location.assign(link("search", { photo }));
  };
  useWindowEvent("paste", (event) => take((event as ClipboardEvent).clipboardData?.files));
  useWindowEvent("dragover", (event) => event.preventDefault());
  useWindowEvent("drop", (event) => {
    event.preventDefault();
    take((event as DragEvent).dataTransfer?.files);
  });
  return (
    <>
      <div class="bar">
        <h1>Search</h1>
        <NameField
          label="A name"
          subject="search"
          offered={name}
          action="Find"
          onName={(typed) => {
            location.assign(link("search", { name: typed }));
            return true;
          }}
        />
      </div>
      <label class={given || name ? "drop" : "drop tall"}>
        <span>
          Drop or paste a photo here, or <u>choose one</u>, to see who it shows and where else they
          are.
        </span>
        <input
          type="file"
          aria-label="Photo to search with"
          onChange={(event) => take(event.currentTarget.files)}
        />
      </label>
      {given ? (
        <ByPhoto id={id} file={given} box={query.get("box")} />
      ) : (
        name && <ByName name={name} />
      )}
    </>
  );
}
