openapi: 3.1.0
info:
  title: facespan
  version: "1"
  description: >
    The API of `facespan serve`. Boxes are [x, y, width, height] in pixels of the upright photo, and
    times are seconds. Lists take `offset` and `limit`, and give their whole length as `total`. An
    error is 400 for wrong input, 401 without a token or key, 403 for another Host or Origin or what
    the key does not allow, 404 for an unknown route, 409 if an edit's conditions do not hold, 411 without a Content-Length, 413 past 64 MiB,
    and 503 while too many uploads wait or too many listen for events. A route needs a key of its `x-scope`, or else one with the
    scope administer. Each GET route also answers HEAD.
servers: [{url: "http://127.0.0.1:8347"}]
security: [{token: []}]

paths:
  /api/health:
    get:
      summary: Whether the server runs
      security: []
      responses:
        "200":
          description: It does
          content: {application/json: {schema: {type: object, required: [status, version], properties: {status: {const: ok}, version: {type: string}}}}}
  /api/status:
    get:
      summary: Counts, the latest job, and the edit that can be undone
      responses: {"200": {$ref: "#/components/responses/Status"}, default: &error {$ref: "#/components/responses/Error"}}

  /metrics:
    get:
      summary: Counts and times of requests, for Prometheus. A key with the scope monitor gets those of all galleries
      responses: {"200": {description: The metrics, content: {text/plain: {}}}, default: *error}

  # Uploaded photos
  /api/detect:
    post:
      summary: As `facespan detect`
      x-scope: identify
      parameters: [&files {name: files, in: query, schema: {enum: [0, 1]}, description: Answer with a list of files also for one photo}]
      requestBody: &photo {$ref: "#/components/requestBodies/Photo"}
      responses: &faces {"200": {$ref: "#/components/responses/PhotoFaces"}, default: *error}
  /api/embed:
    post:
      summary: As `facespan embed`
      x-scope: identify
      parameters:
        - *files
        - {name: boxes, in: query, schema: &boxes {type: string, examples: ["[[70, 60, 110, 140]]"]}, description: The faces of the one photo}
        - {name: aligned, in: query, schema: {enum: [0, 1]}, description: Each photo is one aligned face}
      requestBody: *photo
      responses: *faces
  /api/identify:
    post:
      summary: As `facespan identify`. It also takes embedded faces
      x-scope: identify
      parameters:
        - *files
        - &rate {name: false_match_rate, in: query, schema: {type: number}, description: By default the command's}
        - {name: top, in: query, schema: {type: integer}, description: Also list so many nearest people. It takes the scope enroll}
      requestBody: *photo
      responses: *faces
  /api/identify-among:
    post:
      summary: Names an embedded `face` as a gallery of so many `people` would, from the nearest of them. The gallery's own people play no part
      x-scope: identify
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [face, candidates, people]
              properties:
                face: {$ref: "#/components/schemas/Embedded"}
                candidates: {type: object, additionalProperties: {$ref: "#/components/schemas/Embedded"}, description: Each one's faces under their name}
                people: {type: integer}
                false_match_rate: {type: number}
                top: {type: integer}
      responses:
        "200": {description: The face as /api/identify gives it, content: {application/json: {schema: {$ref: "#/components/schemas/PhotoFile/properties/faces/items"}}}}
        default: *error
  /api/expression:
    post: {summary: As `facespan expression`, x-scope: identify, parameters: [*files], requestBody: *photo, responses: *faces}
  /api/blur:
    post:
      summary: The photo with all that may be a face hidden, but for `keep`; or only the boxes in `hide`
      x-scope: identify
      parameters:
        - {name: keep, in: query, schema: *boxes}
        - {name: hide, in: query, schema: *boxes}
        - {name: solid, in: query, schema: {enum: [0, 1]}, description: A grey mask in place of a blur}
      requestBody: *photo
      responses: {"200": {description: A picture, content: {image/jpeg: {}}}, default: *error}
  /api/search:
    post:
      summary: For each of up to 50 faces, its name and the files in which it is `found`
      parameters:
        - *rate
        - &offset {name: offset, in: query, schema: {type: integer}}
        - &limit {name: limit, in: query, schema: {type: integer}}
        - {name: preview, in: query, schema: &flag {enum: [0, 1]}, description: Also give a small JPEG of the photo}
      requestBody: *photo
      responses: *faces
  /api/verify:
    post:
      summary: As `facespan verify`
      x-scope: identify
      parameters: [*rate]
      requestBody: &sides
        required: true
        content:
          multipart/form-data: {schema: {type: object, required: [first, second], properties: {first: &file {type: string, format: binary}, second: *file}}}
          application/json: {schema: {type: object, required: [first, second], properties: {first: &embedded {$ref: "#/components/schemas/Embedded"}, second: *embedded}}}
      responses: {"200": {$ref: "#/components/responses/Verdict"}, default: *error}
  /api/compare:
    post:
      summary: As `facespan compare`, for up to a million pairs. A form may have each part many times
      x-scope: identify
      parameters: [*rate]
      requestBody: *sides
      responses: {"200": {$ref: "#/components/responses/Comparison"}, default: *error}
  /api/enroll:
    post:
      summary: As `facespan enroll --name`, from photos or embedded faces. The face is kept and the photo is not. Undoing it erases the face. If no photo has a face, it is an error
      x-scope: enroll
      parameters:
        - {name: name, in: query, required: true, schema: {type: string}, description: "Or in the form or the JSON, as the next two may be"}
        - {name: strict, in: query, schema: {enum: [0, 1]}, description: Hold back each face that has any advice}
        - {name: dry_run, in: query, schema: {enum: [0, 1]}, description: Change nothing}
      requestBody: *photo
      responses: {"200": {$ref: "#/components/responses/Enrollment"}, default: *error}

  # Reading the gallery
  /api/people:
    get:
      summary: As `facespan people`
      x-scope: enroll
      responses: &people {"200": {$ref: "#/components/responses/People"}, default: *error}
  /api/people/born:
    post:
      summary: As `facespan people born`. Without `born`, the date is taken back
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [name], properties: {name: {type: string}, born: {type: string}}}}}}
      responses:
        "200": {description: The person, content: {application/json: {schema: &person {$ref: "#/components/schemas/Person"}}}}
        default: *error
  /api/questions:
    get:
      summary: The people with suggestions; `faces` is about how many
      responses: *people
  /api/checks:
    get:
      summary: As `facespan people check`
      responses: {"200": {$ref: "#/components/responses/Checks"}, default: *error}
  /api/library:
    get:
      summary: As `facespan folders`
      responses: {"200": {$ref: "#/components/responses/Library"}, default: *error}
  /api/clusters:
    get:
      summary: As `facespan cluster` last stored them, the largest first
      parameters:
        - {name: sample, in: query, schema: {type: integer}, description: List only so many faces of each}
        - &hidden {name: hidden, in: query, schema: {enum: [0, 1]}, description: Hidden clusters instead}
        - {name: min_size, in: query, schema: {type: integer}, description: Only those with at least so many faces}
        - {name: max_size, in: query, schema: {type: integer}, description: Only those with at most so many}
        - *offset
        - *limit
      responses: {"200": {$ref: "#/components/responses/Clusters"}, default: *error}
  /api/faces:
    get:
      summary: A person's faces, the least likely first, or a cluster's
      parameters:
        - {name: name, in: query, schema: {type: string}}
        - {name: best, in: query, schema: *flag, description: "Those of the person's that have a file, the best first"}
        - {name: cluster, in: query, schema: {type: integer}}
        - *hidden
        - *offset
        - *limit
      responses: &stored {"200": {$ref: "#/components/responses/Faces"}, default: *error}
  /api/suggestions:
    get:
      summary: Unnamed faces that may be the person. First come those whose answer would settle others, and then the likeliest
      parameters: [&name {name: name, in: query, required: true, schema: {type: string}}, *offset, *limit]
      responses: *stored
  /api/find:
    get:
      summary: As `facespan find NAME`, whose lines are the `files`
      parameters: [*name, *rate, *offset, *limit]
      responses:
        "200": {description: The files, content: {application/json: {schema: {$ref: "#/components/schemas/Found"}}}}
        default: *error
  /api/media:
    get:
      summary: The photos and videos, in the order of their paths. The filters are those of `facespan find`
      parameters:
        - &with {name: with, in: query, schema: {type: string}, description: "Names, one to a line"}
        - &without {name: without, in: query, schema: {type: string}, description: "Names, one to a line"}
        - &from {name: from, in: query, schema: {type: string}}
        - &to {name: to, in: query, schema: {type: string}}
        - &folder {name: folder, in: query, schema: {type: string}}
        - &newest_first {name: newest_first, in: query, schema: *flag, description: Those without a date come last}
        - *offset
        - *limit
      responses: {"200": {$ref: "#/components/responses/MediaList"}, default: *error}
  /api/media-ids:
    get:
      summary: The ids of all that /api/media lists, in its order
      parameters: [*with, *without, *from, *to, *folder, *newest_first]
      responses:
        "200": {description: The ids, content: {application/json: {schema: {type: object, required: [ids], properties: {ids: {type: array, items: {type: integer}}}}}}}
        default: *error
  /api/adjust:
    post:
      summary: As `facespan adjust`, for the photos and videos with these ids. An empty `date` takes back the one that a user gave
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [media], properties: {media: {type: array, items: {type: integer}}, date: {type: string}, turn: {type: integer}, only_undated: {type: boolean}}}}}}
      responses:
        "200": {description: How many were changed, content: {application/json: {schema: {type: object, required: [changed], properties: {changed: {type: integer}}}}}}
        default: *error
  /api/media/{id}:
    get:
      summary: One photo or video, with its faces
      parameters: [&id {name: id, in: path, required: true, schema: {type: integer}}]
      responses:
        "200": {description: It, content: {application/json: {schema: {$ref: "#/components/schemas/Media"}}}}
        default: *error
  /api/media/{id}/picture:
    get:
      summary: The photo, or a video's frame, upright
      security: &keyed [{token: []}, {key: []}]
      parameters:
        - *id
        - {name: size, in: query, schema: {type: integer, default: 2048}, description: The longest side at most}
        - {name: turned, in: query, schema: {type: integer}, description: "With any value, it is turned by its `turns`"}
        - {name: time, in: query, schema: {type: number}}
      responses: &jpeg {"200": {description: A picture, content: {image/jpeg: {}}}, default: *error}
  /api/media/{id}/video:
    get:
      summary: The video's file, also in ranges
      security: *keyed
      parameters: [*id]
      responses: {"200": &video {description: The file, content: {video/mp4: {}}}, "206": *video, default: *error}
  /api/media/{id}/file:
    get:
      summary: The file as it is
      security: *keyed
      parameters: [*id]
      responses: {"200": {description: The file, content: {application/octet-stream: {}}}, default: *error}
  /api/zip:
    get:
      summary: The files that `facespan find --everyone` gives one person. Those that are out of reach are listed in MISSING.txt
      security: *keyed
      parameters:
        - *name
        - {name: confirmed, in: query, schema: *flag, description: "Only the files in which a face has the name, and no mere match"}
        - {name: keep_location, in: query, description: "1 leaves the GPS position in the files", schema: {type: integer}}
      responses: {"200": {description: A zip, content: {application/zip: {}}}, default: *error}
  /api/zip/contents:
    get:
      summary: How many of the zip's files have a face with the name, how many only a match, and which are out of reach
      parameters: [*name]
      responses: {"200": {$ref: "#/components/responses/ZipContents"}, default: *error}
  /api/faces/{id}/picture:
    get: {summary: The face's small picture, security: *keyed, parameters: [*id], responses: *jpeg}

  /api/backup:
    get:
      summary: As `facespan backup`
      responses: {"200": {description: The gallery's file, content: {application/vnd.sqlite3: {}}}, default: *error}

  # Cameras and visits
  /api/cameras:
    get:
      summary: The gallery's cameras and their broker, and whether each can be reached
      x-scope: watch
      security: *keyed
      responses: {"200": {$ref: "#/components/responses/Cameras"}, default: *error}
  /api/events:
    get:
      summary: Server-sent events, whose data is a CameraEvent. They begin with those of the faces that are in view
      x-scope: watch
      security: *keyed
      parameters: [{name: after, in: query, schema: {type: integer}, description: "Begin after the event with this id, as the header Last-Event-ID does"}]
      responses: {"200": {description: The events, content: {text/event-stream: {}}}, default: *error}
  /api/visits:
    get:
      summary: As `facespan visits`
      parameters: [*offset, *limit]
      responses: {"200": {$ref: "#/components/responses/Visits"}, default: *error}
  /api/visits/{id}/picture:
    get: {summary: The visit's face, security: *keyed, parameters: [*id], responses: *jpeg}
  /api/visits/{id}/name:
    post:
      summary: As `facespan visits name`, with `name`
      parameters: [*id]
      requestBody: {$ref: "#/components/requestBodies/Edit"}
      responses:
        "200": {description: The enrolment, content: {application/json: {schema: {$ref: "#/components/schemas/Edit"}}}}
        default: *error
  /api/visits/erase:
    post:
      summary: As `facespan visits erase`
      requestBody: {required: true, content: {application/json: {schema: {type: object, properties: {visits: {type: array, items: {type: integer}}, all: {type: boolean}}}}}}
      responses:
        "200": {description: How many, content: {application/json: {schema: {type: object, required: [erased], properties: {erased: {type: integer}}}}}}
        default: *error

  # Edits. Each is saved at once, and all but forgetting can be undone.
  /api/edits/name:
    post:
      summary: Gives `name` to `faces`, or to a `cluster`
      requestBody: &edit {$ref: "#/components/requestBodies/Edit"}
      responses: &edited
        "200": {description: What was changed, content: {application/json: {schema: {$ref: "#/components/schemas/Edit"}}}}
        default: *error
  /api/edits/unname:
    post: {summary: Takes the name off `faces`, requestBody: *edit, responses: *edited}
  /api/edits/accept:
    post: {summary: "As `facespan people accept`, for `name` or for everyone", requestBody: *edit, responses: *edited}
  /api/edits/review:
    post: {summary: "Answers \"is this `name`?\" for a known person with `yes`, `no` and `not_faces`. Faces with another name keep it", requestBody: *edit, responses: *edited}
  /api/edits/rename:
    post: {summary: Gives `person` a `name` that nobody has, requestBody: *edit, responses: *edited}
  /api/edits/merge:
    post: {summary: Gives the faces of `person` to the person `name`, requestBody: *edit, responses: *edited}
  /api/edits/separate:
    post: {summary: "As `facespan people separate`, for `person` and `name`", requestBody: *edit, responses: *edited}
  /api/edits/confirm:
    post: {summary: "Says that the names of `faces` are right, so that /api/checks leaves them out", requestBody: *edit, responses: *edited}
  /api/edits/group:
    post: {summary: Makes `faces` an unnamed cluster of their own, requestBody: *edit, responses: *edited}
  /api/edits/hide:
    post: {summary: "Hides `faces`, a `cluster` or a `person`", requestBody: *edit, responses: *edited}
  /api/edits/show:
    post: {summary: Brings them back, requestBody: *edit, responses: *edited}
  /api/edits/remove:
    post: {summary: Marks `faces` as no faces, requestBody: *edit, responses: *edited}
  /api/undo:
    post:
      summary: Takes back the latest edit, whoever made it. With `id`, only if it is that one
      requestBody: &which {content: {application/json: {schema: {type: object, properties: {id: {type: integer}}}}}}
      responses: *edited
  /api/redo:
    post: {summary: "Makes again the edit with `id` that this server undid, or else the last", requestBody: *which, responses: *edited}
  /api/media/{id}/faces:
    post:
      summary: Adds a face that the detector missed
      parameters: [*id]
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [box], properties: {box: &box {$ref: "#/components/schemas/Box"}}}}}
      responses:
        "200": {description: The face, content: {application/json: {schema: &face {$ref: "#/components/schemas/Face"}}}}
        default: *error
  /api/look-alikes:
    get:
      summary: What forgetting `person` would erase, and the look-alikes that it would leave
      parameters: [{name: person, in: query, required: true, schema: {type: string}}]
      responses: {"200": {$ref: "#/components/responses/Erasure"}, default: *error}
  /api/forget:
    post:
      summary: As `facespan forget --yes`, for `person` and the unnamed `faces`; either may be left out
      requestBody: *edit
      responses: {"200": {$ref: "#/components/responses/Erasure"}, default: *error}

  # Jobs. One runs at a time, and /api/status follows it.
  /api/jobs/scan:
    post:
      summary: "As `facespan scan --cluster`. With no `path`, it scans the library's folders"
      requestBody: {content: {application/json: {schema: {type: object, properties: {path: {type: string}, prune: {type: boolean}}}}}}
      responses: &job
        "200": {description: The job, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
        default: *error
  /api/jobs/cluster:
    post: {summary: As `facespan cluster`, responses: *job}
  /api/jobs/export:
    post: {summary: As `facespan people export` to a folder, requestBody: &path {$ref: "#/components/requestBodies/Path"}, responses: *job}
  /api/jobs/album:
    post: {summary: As `facespan find --everyone --album`, requestBody: *path, responses: *job}
  /api/jobs/evaluate:
    post: {summary: As `facespan evaluate` on an exported folder, requestBody: *path, responses: *job}
  /api/jobs/stop:
    post: {summary: Asks the job to stop, responses: *job}
  /api/library/remove:
    post:
      summary: As `facespan folders --remove`, which also leaves a subfolder out of later scans
      requestBody: *path
      responses:
        "200": {description: How many files were dropped, content: {application/json: {schema: {type: object, required: [removed], properties: {removed: {type: integer}}}}}}
        default: *error
  /api/report:
    get:
      summary: The report of the last evaluation
      security: *keyed
      responses: {"200": {description: A page, content: {text/html: {}}}, default: *error}
  /api/folders:
    get:
      summary: The folders and videos within one, to choose from
      parameters: [{name: path, in: query, required: true, schema: {type: string}}]
      responses: {"200": {$ref: "#/components/responses/Folders"}, default: *error}

  # Practice. `folder` is where a coach's practices are kept; see sport.md.
  /api/practice:
    get:
      summary: The practices in a folder
      parameters: [{name: folder, in: query, required: true, schema: {type: string}}]
      responses: &practice
        "200":
          description: Each of `videos` is as `facespan actions --json` prints it, and `shooters` as `facespan throws --json` does
          content:
            application/json:
              schema:
                type: object
                required: [videos, results, shooters]
                properties:
                  videos: {type: array, items: {type: object, required: [id, name, day, at, hoop, path, people, rims, notes]}}
                  results: {type: object, description: "By the id of each shot, with the corrections", additionalProperties: &outcome {enum: [made, missed, null]}}
                  shooters: {type: array, items: {type: object, required: [name, throws, made, missed, measures, days]}}
        default: *error
  /api/practice/open:
    post:
      summary: Gives a video a number, which lasts until the server ends
      requestBody: {$ref: "#/components/requestBodies/Path"}
      responses:
        "200": {description: The video, content: {application/json: {schema: {type: object, required: [id, path, size, seconds, taken], properties: {id: {type: integer}, path: {type: string}, size: {type: array, items: {type: integer}}, seconds: {type: number}, taken: {type: [string, "null"]}}}}}}
        default: *error
  /api/practice/videos/{id}/picture:
    get:
      summary: A frame of an open video
      security: *keyed
      parameters: [*id, {name: size, in: query, schema: {type: integer}}, {name: time, in: query, schema: {type: number}}]
      responses: *jpeg
  /api/practice/videos/{id}/video:
    get:
      summary: An open video's file
      security: *keyed
      parameters: [*id]
      responses: {"200": {description: The file, content: {video/mp4: {}}}, default: *error}
  /api/jobs/practice:
    post:
      summary: As `facespan actions --at --person`, saved in place of an earlier look at that player in that video. The result has its `id`
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [folder, video, name, day, at], properties: {folder: {type: string}, video: {type: integer}, name: {type: string}, day: {type: string}, at: {type: array, items: {type: number}, description: "Time, x and y"}, hoop: {type: array, items: {type: number}, description: "Time, x, y, width and height"}, replaces: {type: string, description: The id of a practice that is corrected}}}}}}
      responses: *job
  /api/practice/correct:
    post:
      summary: Sets the outcome of a shot
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [folder, throw, result], properties: {folder: {type: string}, throw: {type: string}, result: *outcome}}}}}
      responses: *practice
  /api/practice/remove:
    post:
      summary: Removes a practice and its shots, but not its video
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [folder, id], properties: {folder: {type: string}, id: {type: string}}}}}}
      responses: *practice

  # Publishing. The server keeps one set of blurred copies, until it ends or someone withdraws.
  /api/consents:
    get:
      summary: Who has agreed to be shown
      responses: &consents
        "200": {description: Their names, content: {application/json: {schema: {type: object, required: [agreed], properties: {agreed: &names {type: array, items: {type: string}}}}}}}
        default: *error
  /api/consents/set:
    post:
      summary: As `facespan people agree`
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [names, agreed], properties: {names: *names, agreed: {type: boolean}}}}}}
      responses: *consents
  /api/jobs/publish:
    post:
      summary: As `facespan identify --blur --agreed`, in place of all earlier copies
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [media], properties: {media: {type: array, items: {type: integer}}, solid: {type: boolean}, mute: {type: boolean}}}}}}
      responses: *job
  /api/jobs/correct:
    post:
      summary: As `--masks`, for the copy of that id. The corrected copy has a new id
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [copy, hidden], properties: {copy: {type: integer}, hidden: &masks {type: array, items: {type: object, required: [box]}}, visible: *masks}}}}}
      responses: *job
  /api/copies:
    get:
      summary: The copies, each with what `--blur --json` lists of it
      responses: &copies
        "200":
          description: The copies
          content:
            application/json:
              schema:
                type: object
                required: [copies]
                properties:
                  copies:
                    type: array
                    items:
                      type: object
                      required: [id, media, path, copy, size, hidden, visible]
                      properties:
                        id: {type: integer}
                        media: {type: integer}
                        path: {type: string}
                        sha256: {type: string}
                        copy: {type: string, description: A name for its file that gives no hidden person away}
                        size: {type: array, items: {type: integer}}
                        seconds: {type: number}
                        frames: {type: integer}
                        incomplete: {type: string}
                        hidden: *masks
                        visible: *masks
        default: *error
  /api/copies/discard:
    post: {summary: Deletes the copies, responses: *copies}
  /api/copies/{id}/picture:
    get:
      summary: "As /api/media/{id}/picture, of a copy"
      security: *keyed
      parameters: [*id, {name: size, in: query, schema: {type: integer}}, {name: time, in: query, schema: {type: number}}]
      responses: *jpeg
  /api/copies/{id}/file:
    get:
      summary: A copy's file
      security: *keyed
      parameters: [*id]
      responses: {"200": {description: The file, content: {application/octet-stream: {}}}, default: *error}
  /api/copies-zip:
    get:
      summary: All the copies
      security: *keyed
      responses: {"200": {description: A zip, content: {application/zip: {}}}, default: *error}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: The token or a lasting key}
    key: {type: apiKey, in: query, name: key, description: "From /api/status. It only fetches pictures, files, events and the report"}

  schemas:
    Box: {type: array, items: &number {type: number}, minItems: 4, maxItems: 4}
    Face:
      type: object
      required: [id, media, box, confidence, name]
      properties:
        id: &integer {type: integer}
        media: *integer
        path: &optionalText {type: [string, "null"]}
        box: *box
        confidence: *number
        name: *optionalText
        state: {enum: [hidden, not_a_face], description: Left out if it is shown}
        refused: {type: array, items: {type: string}, description: "The names, in lower case, that it was said not to have. Left out if there are none"}
        quality: &quality {type: number, description: "From 0 to 1: the worst of the scores for size, sharpness and pose"}
        size: &faceSize {type: integer, description: The longer side of the box}
        sharpness: &sharpness {type: [number, "null"], description: "From 0 to 1; null for a face of an older gallery, until its photo is scanned again"}
        pose: &pose {type: object, description: In degrees, properties: {yaw: *integer, pitch: *integer, roll: *integer}}
        similarity: *number
        threshold: *number
        looks_like: {type: [string, "null"], description: Of a face that looks wrongly named}
        before_birth: {const: true, description: Of a face that looks wrongly named for its date}
        taken: {type: string, description: That of its photo. Left out if there is none}
        age_months: {type: integer, description: "Of the person whose name it has, by that date and their date of birth"}
        chained: {const: true, description: "Of a hit that is under its threshold, but linked to faces that are not"}
        lesser_copies: {type: array, items: {type: string}, description: Of a hit. The paths of smaller or re-saved copies of its photo}
        start: {type: number, description: Of an appearance in a video}
        end: *number
        time: {type: number, description: Of the frame that the box is in}
    Media:
      type: object
      required: [id, path, size, seconds, taken, companions, faces]
      properties:
        id: *integer
        path: *optionalText
        size: &size {type: array, items: *integer, minItems: 2, maxItems: 2}
        seconds: {type: [number, "null"], description: Null for a photo}
        taken:
          type: [string, "null"]
          description: When it was taken, in ISO 8601. It may be only a year, a month or a day. It has an offset, or Z for UTC, only if its source gives one.
          examples: ["2019-07-14T18:30:05+02:00", "1962"]
        taken_from: {enum: [exif, xmp, video, sidecar, takeout, name, user, null]}
        turns: {enum: [0, 1, 2, 3], description: Clockwise quarter turns by which a user has it shown. Its size and boxes are not turned}
        companions: {type: array, items: {type: string}, description: The paths of a photo's RAW file or Live Photo clip}
        faces: &faceList {type: array, items: *face}
    Person:
      type: object
      required: [name, faces, hidden, clearest_face, born]
      properties: {name: {type: string}, faces: *integer, hidden: {type: boolean}, clearest_face: *integer, born: *optionalText}
    Found:
      type: object
      required: [files, total, false_match_rate]
      properties:
        files:
          type: array
          items:
            type: object
            required: [path, similarity, threshold, false_match_rate, faces]
            properties: {path: &text {type: string}, similarity: *number, threshold: *number, false_match_rate: *number, faces: *faceList}
        total: *integer
        false_match_rate: *number
    PhotoFile:
      type: object
      required: [path, faces]
      properties:
        incomplete: {type: string, description: Only if the photo has further pages or frames}
        path: {type: string, description: The upload's name}
        encoder: &encoder {type: string, description: "Of the embeddings: a name, a colon and a fingerprint"}
        size: *size
        main: {type: [integer, "null"], description: The position of the face that the photo is of}
        preview: {type: string, description: A data address}
        faces: &photoFaces
          type: array
          items:
            type: object
            required: [box, confidence, landmarks, quality]
            properties:
              path: {type: string, description: In a comparison}
              box: *box
              confidence: *number
              landmarks: {type: array, items: {type: array, items: *number}}
              quality: *quality
              size: *faceSize
              sharpness: *sharpness
              pose: *pose
              embedding: {type: array, items: *number}
              encoder: *encoder
              source: {type: object, description: The photo of an embedded face, properties: {fingerprint: *text, size: *size}}
              name: *optionalText
              reason: {type: [string, "null"], description: Why it has no name}
              reason_code: {enum: [no_match, too_poor, name_taken, two_names, null]}
              similarity: *number
              threshold: *number
              labelled: {const: true, description: A user gave this very face its name}
              top: {type: array, items: {type: object, properties: {name: *text, similarity: *number}}}
              expression: *text
              probabilities: {type: object, additionalProperties: *number}
              found: {$ref: "#/components/schemas/Found"}
    CameraEvent:
      type: object
      required: [id, camera, path, at, event, track, start, end, box, name, visit, visitor, picture]
      properties:
        id: {type: integer, description: One more than that of the gallery's last event}
        camera: *text
        path: {type: string, description: "The camera's address, without its secrets"}
        at: &timestamp {type: string, examples: ["2026-03-02T08:59:41.207Z"]}
        event: {enum: [begin, change, end]}
        track: {type: integer, description: Counts the camera's appearances in this run}
        start: {type: number, description: Since the camera was opened}
        end: *number
        time: {type: number, description: Of the clearest frame so far}
        box: *box
        confidence: *number
        landmarks: {type: array, items: {type: array, items: *number}}
        quality: *quality
        size: *faceSize
        sharpness: *sharpness
        pose: *pose
        name: *optionalText
        reason: *optionalText
        reason_code: *optionalText
        similarity: *number
        threshold: *number
        visit: {type: [integer, "null"], description: At the end of one that was stored}
        visitor: &visitor {type: [integer, "null"], description: A stranger's number}
        picture: {type: string, description: "The face in that frame, as a data address"}
    Embedded:
      description: What /api/embed gave for a photo, one of its faces, or a list of either
      type: [object, array]
    Edit:
      type: object
      required: [edit, name, faces, id]
      properties:
        edit: {enum: [name, unname, accept, review, confirm, rename, merge, separate, group, hide, show, remove, draw, import]}
        name: *optionalText
        faces: {type: integer, description: How many it changed}
        id: {type: integer, description: Zero if it changed nothing}
        answers: {type: object, description: Of a review, properties: {"yes": *integer, "no": *integer, not_faces: *integer}}
    Job:
      type: [object, "null"]
      required: [number, kind, state, task, done, total]
      properties:
        number: *integer
        kind: {enum: [scan, clustering, export, album, evaluation, copying, analysis]}
        state: {enum: [running, done, failed, stopped]}
        task: *text
        done: *integer
        total: *integer
        note: *text
        error: *text
        result: {description: What the command prints with --json}

  requestBodies:
    Photo:
      required: true
      description: JPEG, PNG, HEIC, AVIF, WebP, JPEG XL, JPEG 2000, GIF, TIFF, BMP or PNM; or in a form, a TGA or RAW file under its own extension
      content:
        image/*: {}
        multipart/form-data: {schema: {type: object, required: [photo], properties: {photo: {type: array, items: *file, maxItems: 256}}}}
        application/json: {schema: *embedded}
    Path:
      required: true
      content: {application/json: {schema: {type: object, required: [path], properties: {path: *text}}}}
    Edit:
      required: true
      content:
        application/json:
          schema:
            type: object
            properties:
              name: *text
              person: *text
              cluster: *integer
              faces: &ids {type: array, items: *integer}
              "yes": *ids
              "no": *ids
              not_faces: *ids
              once_per_photo: {type: boolean, description: Refuse the edit if it puts a person on a second face of one photo}
              expect:
                type: object
                description: What the user was looking at. The edit is refused if that has changed
                properties:
                  size: {type: integer, description: "How many faces the `person` has, or the `cluster`, which must then hold the expected faces"}
                  faces:
                    type: array
                    items: {type: object, required: [id, name], properties: {id: *integer, name: *optionalText, state: {enum: [shown, hidden, not_a_face]}, refused: {type: array, items: *text}}}

  responses:
    Error:
      description: What is wrong
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: *text
              reason: {enum: [changed, named_twice], description: With 409}
              faces: {type: array, items: *integer, description: "With 409, those that are the cause"}
    ZipContents:
      description: The counts leave out the files that are missing
      content:
        application/json:
          schema:
            type: object
            required: [confirmed, unconfirmed, missing]
            properties: {confirmed: *integer, unconfirmed: *integer, missing: {type: array, items: {type: object, properties: {path: *text, error: *text}}}}
    Status:
      description: The status
      content:
        application/json:
          schema:
            type: object
            required: [gallery, media, named, unnamed, unclustered, undo, job, key]
            properties:
              gallery: *text
              media: *integer
              named: *integer
              unnamed: *integer
              unclustered: &boolean {type: boolean}
              undo: {oneOf: [{$ref: "#/components/schemas/Edit"}, {type: "null"}]}
              job: {$ref: "#/components/schemas/Job"}
              cameras: *integer
              visits: *integer
              key: *text
    Cameras:
      description: The cameras
      content:
        application/json:
          schema:
            type: object
            required: [cameras, keep_visits, mqtt]
            properties:
              cameras: {type: array, items: {type: object, required: [name, path, online, error], properties: {name: *text, path: *text, online: *boolean, error: *optionalText}}}
              keep_visits: {type: [number, "null"], description: In days}
              mqtt: {type: [object, "null"], description: The counts are of messages, properties: {online: *boolean, error: *optionalText, waiting: *integer, dropped: *integer}}
    Visits:
      description: The latest first
      content:
        application/json:
          schema:
            type: object
            required: [visits, total]
            properties:
              visits:
                type: array
                items:
                  type: object
                  required: [id, camera, name, visitor, arrived, left, expires]
                  properties: {id: *integer, camera: *text, name: *optionalText, visitor: *visitor, arrived: *timestamp, left: *timestamp, expires: *timestamp, quality: *quality, size: *faceSize, sharpness: *sharpness, pose: *pose}
              total: *integer
    PhotoFaces:
      description: The photo's faces, with the fields of the route's command; or for several photos, that of each
      content:
        application/json:
          schema:
            oneOf:
              - &photoFile {$ref: "#/components/schemas/PhotoFile"}
              - type: object
                required: [files]
                properties:
                  files: {type: array, items: {oneOf: [*photoFile, {type: object, required: [path, error], properties: {path: *text, error: *text}}]}}
    Comparison:
      description: Each table has a row for each face of `first`, and a column for each of `second`
      content:
        application/json:
          schema:
            type: object
            required: [first, second, similarity, threshold, same]
            properties:
              first: *photoFaces
              second: *photoFaces
              false_match_rate: *number
              skipped: {type: array}
              similarity: &table {type: array, items: {type: array, items: *number}}
              threshold: *table
              same: {type: array, items: {type: array, items: *boolean}}
    Verdict:
      description: The verdict
      content: {application/json: {schema: {type: object, required: [same, similarity, threshold], properties: {same: *boolean, similarity: *number, threshold: *number, reason: *optionalText, faces: *photoFaces}}}}
    Enrollment:
      description: What was enrolled
      content:
        application/json:
          schema:
            type: object
            required: [added, already_enrolled, held_back, faces, no_face, several_faces, doubtful, too_poor, same_person, skipped, passed_over]
            properties:
              added: *integer
              already_enrolled: *integer
              held_back: *integer
              faces:
                type: array
                items:
                  type: object
                  required: [path, name, status, id, box, quality, flaws, advice]
                  properties:
                    path: *text
                    name: *text
                    status: {enum: [added, already_enrolled, held_back]}
                    id: {type: [integer, "null"], description: Null if the gallery does not have it}
                    box: *box
                    quality: *quality
                    size: *faceSize
                    sharpness: *sharpness
                    pose: *pose
                    flaws: {type: array, items: {enum: [small, dark, blurred, turned, eyes_covered, mouth_covered, like_other, unlike_own, before_birth]}}
                    advice: {type: array, items: *text, description: On each flaw}
              no_face: &list {type: array}
              several_faces: *list
              doubtful: *list
              too_poor: *list
              same_person: *list
              skipped: *list
              passed_over: {type: object}
    People:
      description: The people
      content:
        application/json:
          schema:
            type: object
            required: [people]
            properties:
              people:
                type: array
                items: *person
    Clusters:
      description: The clusters
      content:
        application/json:
          schema:
            type: object
            required: [clusters, total]
            properties:
              clusters:
                type: array
                items: {type: object, required: [id, size, faces, likely_name], properties: {id: *integer, size: *integer, faces: *faceList, likely_name: *optionalText}}
              total: *integer
    Faces:
      description: The faces
      content: {application/json: {schema: {type: object, required: [faces, total], properties: {faces: *faceList, total: *integer}}}}
    MediaList:
      description: The photos and videos
      content: {application/json: {schema: {type: object, required: [media, total], properties: {media: {type: array, items: {$ref: "#/components/schemas/Media"}}, total: *integer, undated: {type: integer, description: How many `from` or `to` left out for having no date}}}}}
    Erasure:
      description: What is erased, and what is left
      content:
        application/json:
          schema:
            type: object
            required: [forgotten, faces, unnamed_faces, look_alikes, paths_to_rename, sidecars_cleaned, sidecars_left, outputs_left, incomplete]
            properties:
              forgotten: *optionalText
              faces: *integer
              unnamed_faces: *integer
              look_alikes: *faceList
              paths_to_rename: {type: array, items: *text}
              sidecars_cleaned: {type: array, items: *text, description: The sidecars that lose the name}
              sidecars_left: {type: array, items: *text, description: Those that may keep it}
              outputs_left: {type: array, items: *text, description: Folders and files that were written with the person}
              incomplete: {type: [string, "null"], description: Why traces may be left}
    Checks:
      description: The labels that look wrong
      content:
        application/json:
          schema:
            type: object
            required: [faces, people]
            properties:
              faces: *faceList
              people: {type: array, items: {type: object, required: [name, looks_like, faces, counts], properties: {name: *text, looks_like: *text, faces: *faceList, counts: {type: array, items: *integer, description: "The faces of each, the fewer first"}}}}
    Library:
      description: The folders that were scanned
      content:
        application/json:
          schema:
            type: object
            required: [folders]
            properties:
              folders: {type: array, items: {type: object, required: [path, files, in_reach, excluded], properties: {path: *text, files: *integer, in_reach: *boolean, excluded: {type: array, items: *text, description: The subfolders that are left out}}}}
    Folders:
      description: The folder's absolute path, and the names within it
      content: {application/json: {schema: {type: object, required: [path, folders, videos], properties: {path: *text, folders: {type: array, items: *text}, videos: {type: array, items: *text}}}}}
