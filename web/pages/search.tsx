import type { ComponentChild } from "preact";
import { useEffect, useState } from "preact/hooks";
import { address, post } from "../api";
import { type Loading, useData, useWindowEvent } from "../hooks";
import { Grid } from "../parts/grid";
import { NameField } from "../parts/name_field";
import { FacePicture, fitted, placed, view } from "../parts/pictures";
import { Empty, Pending } from "../parts/states";
import { link, useStore } from "../store";
import { counted, fileName, timeText } from "../text";
import type { Found, Search } from "../types";

const MOST_FILES = 5000;
const MOST_BYTES = 64 * 2 ** 20 - 4096; // The server's limit, less the form around the photo.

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
        cell={(index) => card(hits[index])}
      />
    </>
  );
}

function ByName({ name }: { name: string }): ComponentChild {
  const loading = useData<Found>(address("find", { name, limit: MOST_FILES }));
  return loading.data ? <Hits found={loading.data} /> : <Pending {...loading} />;
}

function ByPhoto({ file }: { file: File }): ComponentChild {
  const [loading, setLoading] = useState<Loading<Search>>({});
  const [picked, setChosen] = useState<number>();
  const { version } = useStore();
  useEffect(() => {
    let wanted = true;
    const form = new FormData();
    form.append("photo", file);
    const sent =
      file.size > MOST_BYTES
        ? Promise.reject(new Error(`${file.name} is larger than 64 MiB.`))
        : post<Search>(address("search", { limit: MOST_FILES, preview: 1 }), form);
    sent.then(
      (data) => wanted && setLoading({ data }),
      (error: Error) => wanted && setLoading({ error: error.message }),
    );
    return () => (wanted = false);
  }, [version]);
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
            onClick={() => setChosen(index)}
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

export function SearchPage({ name }: { name?: string }): ComponentChild {
  const [given, setGiven] = useState<{ file: File; key: number }>();
  const take = (files?: FileList | null): void => {
    if (files?.[0]) setGiven({ file: files[0], key: Date.now() });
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
          offered={name}
          action="Find"
          onName={(typed) => {
            setGiven(undefined);
            location.assign(link("search", { name: typed }));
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
      {given ? <ByPhoto key={given.key} file={given.file} /> : name && <ByName name={name} />}
    </>
  );
}
