openapi: 3.1.0
info:
  title: whowrote
  description: Who wrote a text and what kind of person they probably are, how sure that is, and which features
    say so. A prediction is a lead and not proof.
  version: 0.2.0
paths:
  /v1/profile:
    post:
      tags:
      - profile
      summary: Profile the writer of one text
      operationId: profile
      requestBody:
        description: Send either JSON or a form with files.
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ProfileRequest'
          multipart/form-data:
            schema:
              required:
              - file
              type: object
              properties:
                file:
                  minItems: 1
                  type: array
                  items:
                    type: string
                    format: binary
                  description: One document, or several by one writer, which are pooled as `texts`. A chat is answered
                    for each sender.
                traits:
                  minItems: 1
                  type: array
                  items:
                    enum:
                    - author
                    - nationality
                    - gender
                    - age
                    type: string
                  default:
                  - author
                  - nationality
                  - gender
                  - age
                language:
                  pattern: ^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,5}$
                  type: string
                  description: '`en-GB` is `en`. Detected by default.'
                  examples:
                  - en
                register:
                  enum:
                  - modern
                  - literary
                  type: string
                  description: Detected by default.
                method:
                  enum:
                  - svm
                  - tree
                  - rd
                  type: string
                  description: '`tree` and `rd` are smaller and easier to read, but less accurate.'
                  default: svm
                models:
                  type: object
                  additionalProperties:
                    type: string
                  description: By trait, a model reference to use in place of the bundled model.
                top_features:
                  maximum: 1000
                  minimum: 0.0
                  type: integer
                  description: How many to list. 0 skips the explanation.
                  default: 10
                priors:
                  type: object
                  additionalProperties:
                    type: object
                    additionalProperties:
                      minimum: 0.0
                      type: number
                  description: By trait, how common each of the model's labels is among the possible writers.
                  examples:
                  - gender:
                      female: 0.5
                      male: 0.5
                cache:
                  type: boolean
                  description: False keeps the text's feature counts out of the cache.
                  default: true
                evidence:
                  enum:
                  - record
                  - report
                  - case
                  type: string
                  description: 'In place of the plain answer: a JSON `record`, an HTML `report` or a CASE/UCO bundle
                    (`case`).'
                name:
                  maxLength: 1000
                  type: string
                  description: What evidence calls `text` or `texts`, such as their sender's name.
              additionalProperties: false
              description: Files are txt, docx, pdf, html, TEI, eml or chat exports.
        required: false
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProfileResponse'
            application/vnd.whowrote.record+json:
              schema:
                $ref: '#/components/schemas/EvidenceRecord'
            text/html:
              schema:
                type: string
            application/ld+json:
              schema:
                type: object
        '400':
          description: The body is not JSON.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id001
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id001
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The stored model is damaged, or the present state does not allow the change.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The body, a text or the batch is past its limit.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The Content-Type is not application/json.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id001
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id001
      deprecated: false
  /v1/profile/batch:
    post:
      tags:
      - profile
      summary: Profile the writer of each document
      operationId: profile_batch
      requestBody:
        description: Send either JSON or a form with files.
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BatchRequest'
          multipart/form-data:
            schema:
              required:
              - file
              type: object
              properties:
                file:
                  minItems: 1
                  type: array
                  items:
                    type: string
                    format: binary
                  description: Each file is a document whose id is its name. An unreadable one gets an `error`.
                traits:
                  minItems: 1
                  type: array
                  items:
                    enum:
                    - author
                    - nationality
                    - gender
                    - age
                    type: string
                  default:
                  - author
                  - nationality
                  - gender
                  - age
                language:
                  pattern: ^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,5}$
                  type: string
                  description: '`en-GB` is `en`. Detected by default.'
                  examples:
                  - en
                register:
                  enum:
                  - modern
                  - literary
                  type: string
                  description: Detected by default.
                method:
                  enum:
                  - svm
                  - tree
                  - rd
                  type: string
                  description: '`tree` and `rd` are smaller and easier to read, but less accurate.'
                  default: svm
                models:
                  type: object
                  additionalProperties:
                    type: string
                  description: By trait, a model reference to use in place of the bundled model.
                top_features:
                  maximum: 1000
                  minimum: 0.0
                  type: integer
                  description: How many to list. 0 skips the explanation.
                  default: 10
                priors:
                  type: object
                  additionalProperties:
                    type: object
                    additionalProperties:
                      minimum: 0.0
                      type: number
                  description: By trait, how common each of the model's labels is among the possible writers.
                  examples:
                  - gender:
                      female: 0.5
                      male: 0.5
                cache:
                  type: boolean
                  description: False keeps the text's feature counts out of the cache.
                  default: true
              additionalProperties: false
              description: Files are txt, docx, pdf, html, TEI, eml or chat exports.
        required: false
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchResponse'
        '400':
          description: The body is not JSON.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id002
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id002
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The stored model is damaged, or the present state does not allow the change.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The body, a text or the batch is past its limit.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The Content-Type is not application/json.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id002
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id002
      deprecated: false
  /v1/corpus:
    post:
      tags:
      - casework
      summary: Read a mailbox, a chat, a table or a folder into its writers and their texts
      operationId: read_corpus
      requestBody:
        description: Send either JSON or a form with files.
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CorpusRequest'
          multipart/form-data:
            schema:
              required:
              - file
              type: object
              properties:
                file:
                  minItems: 1
                  type: array
                  items:
                    type: string
                    format: binary
                  description: One file, or the files of a folder, each named by its path.
                text_column:
                  type: string
                  description: The column or key that holds the text.
                author_column:
                  type: string
                  description: The column or key that names the writer.
              additionalProperties: false
              description: Files are txt, docx, pdf, html, TEI, eml or chat exports.
        required: false
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CorpusResponse'
        '400':
          description: The body is not JSON.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id003
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id003
        '413':
          description: The body, a text or the batch is past its limit.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The Content-Type is not application/json.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id003
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id003
      deprecated: false
  /v1/attribute:
    post:
      tags:
      - casework
      summary: Say which of some candidates, if any, wrote each document
      operationId: attribute
      requestBody:
        description: Send either JSON or a form with files.
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AttributeRequest'
          multipart/form-data:
            schema:
              required:
              - file
              type: object
              properties:
                file:
                  minItems: 1
                  type: array
                  items:
                    type: string
                    format: binary
                  description: Each file is a document whose id is its name. An unreadable one gets an `error`.
                open_set:
                  type: boolean
                  description: False assumes that one of the candidates wrote each document.
                  default: true
                recipe:
                  type: object
                  additionalProperties: true
                  description: Any keys of the `Recipe` schema but `target` and `task`.
                window_words:
                  maximum: 10000000
                  minimum: 50.0
                  type: integer
                  description: Also answer for each stretch of this many words.
                top_features:
                  maximum: 1000
                  minimum: 0.0
                  type: integer
                  description: How many to list. 0 skips the explanation.
                  default: 10
                evidence:
                  enum:
                  - record
                  - report
                  - case
                  type: string
                  description: 'In place of the plain answer: a JSON `record`, an HTML `report` or a CASE/UCO bundle
                    (`case`).'
              additionalProperties:
                type: string
                format: binary
              description: Files are txt, docx, pdf, html, TEI, eml or chat exports. Send the files of each name
                as `candidate.NAME`.
        required: false
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AttributeResponse'
            application/vnd.whowrote.record+json:
              schema:
                $ref: '#/components/schemas/EvidenceRecord'
            text/html:
              schema:
                type: string
            application/ld+json:
              schema:
                type: object
        '400':
          description: The body is not JSON.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id004
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id004
        '413':
          description: The body, a text or the batch is past its limit.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The Content-Type is not application/json.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id004
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id004
      deprecated: false
  /v1/verify:
    post:
      tags:
      - casework
      summary: Weigh whether the writer of some known texts also wrote a questioned one
      operationId: verify
      requestBody:
        description: Send either JSON or a form with files.
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/VerifyRequest'
          multipart/form-data:
            schema:
              required:
              - known
              - questioned
              type: object
              properties:
                known:
                  minItems: 1
                  type: array
                  items:
                    type: string
                    format: binary
                  description: Each file is one text.
                questioned:
                  minItems: 1
                  type: array
                  items:
                    type: string
                    format: binary
                  description: One document, or several by one writer, which are pooled as `texts`.
                model:
                  type: string
                  description: 'A verifier: `name`, `name@alias` or `name@version`. By default, that of the text''s
                    language.'
                top_features:
                  maximum: 1000
                  minimum: 0.0
                  type: integer
                  description: How many to list. 0 skips the explanation.
                  default: 10
                evidence:
                  enum:
                  - record
                  - report
                  - case
                  type: string
                  description: 'In place of the plain answer: a JSON `record`, an HTML `report` or a CASE/UCO bundle
                    (`case`).'
                name:
                  maxLength: 1000
                  type: string
                  description: What evidence calls `questioned` or `texts`, such as their account's name.
                known_writer:
                  maxLength: 1000
                  type: string
                  description: What evidence calls the writer of `known`.
              additionalProperties:
                type: string
                format: binary
              description: Files are txt, docx, pdf, html, TEI, eml or chat exports. Send the files of each name
                as `reference.NAME`.
        required: false
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VerifyResponse'
            application/vnd.whowrote.record+json:
              schema:
                $ref: '#/components/schemas/EvidenceRecord'
            text/html:
              schema:
                type: string
            application/ld+json:
              schema:
                type: object
        '400':
          description: The body is not JSON.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id005
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id005
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The stored model is damaged, or the present state does not allow the change.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The body, a text or the batch is past its limit.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The Content-Type is not application/json.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id005
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id005
      deprecated: false
  /v1/link:
    post:
      tags:
      - casework
      summary: Say which of some accounts are probably one writer
      operationId: link
      requestBody:
        description: Send either JSON or a form with files.
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LinkRequest'
          multipart/form-data:
            schema:
              required: []
              type: object
              properties: {}
              additionalProperties:
                type: string
                format: binary
              description: Files are txt, docx, pdf, html, TEI, eml or chat exports. Send the files of each name
                as `account.NAME`.
        required: false
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LinkResponse'
        '400':
          description: The body is not JSON.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id006
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id006
        '413':
          description: The body, a text or the batch is past its limit.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The Content-Type is not application/json.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id006
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id006
      deprecated: false
  /v1/features:
    post:
      tags:
      - features
      summary: List the features of one text
      operationId: features
      requestBody:
        description: Send either JSON or a form with files.
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FeaturesRequest'
          multipart/form-data:
            schema:
              required:
              - file
              - families
              type: object
              properties:
                file:
                  minItems: 1
                  type: array
                  items:
                    type: string
                    format: binary
                  description: One document, or several by one writer, which are pooled as `texts`.
                families:
                  title: Families
                  minItems: 1
                  type: array
                  items:
                    enum:
                    - word
                    - char
                    - frequent
                    - function
                    - content
                    - pos
                    - distorted
                    - errors
                    - stylometric
                    - stylometric_raw
                    - stems
                    - variety
                    type: string
                language:
                  pattern: ^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,5}$
                  type: string
                  description: '`en-GB` is `en`. Detected by default.'
                  examples:
                  - en
                form:
                  enum:
                  - normal
                  - literary
                  - layout
                  - body
                  - raw
                  type: string
                  description: By default `raw` for the stylometric families, else `normal`.
                mask_names:
                  type: boolean
                  description: Replace capitalised names with `Ⓝ` first.
                  default: false
                top:
                  minimum: 1.0
                  type: integer
                  description: Keep this many of a family's largest counts. Measures are never cut.
                  default: 10000
              additionalProperties: false
              description: Files are txt, docx, pdf, html, TEI, eml or chat exports.
        required: false
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FeaturesResponse'
        '400':
          description: The body is not JSON.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id007
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id007
        '413':
          description: The body, a text or the batch is past its limit.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The Content-Type is not application/json.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id007
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id007
      deprecated: false
  /v1/characteristic-features:
    post:
      tags:
      - characteristic
      summary: List the words that mark one set of texts off from another
      operationId: characteristic_features
      requestBody:
        description: Send either JSON or a form with files.
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CharacteristicRequest'
          multipart/form-data:
            schema:
              required:
              - target
              - reference
              type: object
              properties:
                target:
                  minItems: 1
                  type: array
                  items:
                    type: string
                    format: binary
                  description: Each file is one text.
                reference:
                  minItems: 1
                  type: array
                  items:
                    type: string
                    format: binary
                  description: Each file is one text.
                method:
                  enum:
                  - rd
                  - zeta
                  - iota
                  - cov
                  - keyness
                  type: string
                  default: rd
                top:
                  maximum: 100000
                  minimum: 1.0
                  type: integer
                  description: How many words to list.
                  default: 50
                each_direction:
                  type: boolean
                  description: List `top` preferred words and `top` avoided ones.
                  default: false
                phrase_words:
                  maximum: 5
                  minimum: 1.0
                  type: integer
                  description: Compare phrases of this many words.
                  default: 1
                segment_words:
                  minimum: 1.0
                  type: integer
                  description: Cut each text into equal segments of about this many words. By default Zeta and Iota
                    take 2,000, and the others take texts whole.
                mask_names:
                  type: boolean
                  description: Leave out words that are capitalised inside a sentence.
                  default: false
                max_features:
                  minimum: 1.0
                  type: integer
                  description: Compare only this many of the most frequent words. By default 5,000 for RD, else
                    all.
                min_document_share:
                  maximum: 1
                  minimum: 0.0
                  type: number
                  description: Drop words in less than this share of the texts or segments. By default 2/3 for RD,
                    0.98 for CoV, and 0 for the others.
              additionalProperties: false
              description: Files are txt, docx, pdf, html, TEI, eml or chat exports.
        required: false
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CharacteristicResponse'
        '400':
          description: The body is not JSON.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id008
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id008
        '413':
          description: The body, a text or the batch is past its limit.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The Content-Type is not application/json.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id008
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id008
      deprecated: false
  /v1/cluster:
    post:
      tags:
      - characteristic
      summary: Group and map texts by their word rates
      operationId: cluster
      requestBody:
        description: Send either JSON or a form with files.
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ClusterRequest'
          multipart/form-data:
            schema:
              required:
              - file
              type: object
              properties:
                file:
                  minItems: 1
                  type: array
                  items:
                    type: string
                    format: binary
                  description: Each file is a document whose id is its name. Its author is its subfolder, or the
                    first part of a name such as `Author_Title.txt`. An unreadable one is listed in `skipped`.
                distance:
                  enum:
                  - manhattan
                  - delta
                  - eder
                  - cosine
                  type: string
                  description: '`delta` is Burrows'', and `eder` and `cosine` are Deltas too.'
                  default: manhattan
                linkage:
                  enum:
                  - complete
                  - ward
                  - average
                  type: string
                  default: complete
                most_frequent:
                  title: Most Frequent
                  anyOf:
                  - maximum: 1000000000
                    minimum: 1.0
                    type: integer
                  - maxItems: 50
                    minItems: 1
                    type: array
                    items:
                      maximum: 1000000000
                      minimum: 1.0
                      type: integer
                  - type: 'null'
                  description: How many features to compare, by default 800. A list asks for a consensus.
                consensus_strength:
                  maximum: 1
                  minimum: 0.5
                  type: number
                  description: The least support of a consensus's branch.
                  default: 0.5
                words:
                  type: array
                  items:
                    type: string
                  description: Compare these features instead of the most frequent.
                unit:
                  enum:
                  - words
                  - characters
                  type: string
                  default: words
                ngram:
                  maximum: 5
                  minimum: 1.0
                  type: integer
                  description: How many units in a row make a feature.
                  default: 1
                culling:
                  anyOf:
                  - maximum: 100
                    minimum: 0.0
                    type: number
                  - maxItems: 50
                    minItems: 1
                    type: array
                    items:
                      maximum: 100
                      minimum: 0.0
                      type: number
                  description: Keep the features that this percentage of the rows hold. A list asks for a consensus.
                  default: 0
                remove_pronouns:
                  type: boolean
                  description: Leave out personal pronouns, and word n-grams that hold one.
                  default: false
                language:
                  pattern: ^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,5}$
                  type: string
                  description: Whose pronouns to remove. By default it is detected.
                mask_names:
                  type: boolean
                  description: Leave out words that are capitalised inside a sentence.
                  default: false
                sample_words:
                  maximum: 1000000000
                  minimum: 1.0
                  type: integer
                  description: Cut each text into samples of exactly this many words.
                random_samples:
                  maximum: 1000000000
                  minimum: 1.0
                  type: integer
                  description: Draw this many samples a text at random instead.
                pool:
                  type: boolean
                  description: Join each author's texts into one, before any sampling.
                  default: false
                files:
                  type: boolean
                  description: Also return the plots, and the tree and the tables as files.
                  default: false
              additionalProperties: false
              description: Files are txt, docx, pdf, html, TEI, eml or chat exports.
        required: false
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ClusterResponse'
        '400':
          description: The body is not JSON.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id009
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id009
        '413':
          description: The body, a text or the batch is past its limit.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The Content-Type is not application/json.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id009
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id009
      deprecated: false
  /v1/models:
    get:
      tags:
      - models
      summary: List the models
      operationId: list_models
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelList'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id010
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id010
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id010
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id010
      deprecated: false
  /v1/models/{ref}:
    get:
      tags:
      - models
      summary: Read a model's card
      operationId: get_model
      parameters:
      - name: ref
        in: path
        description: '`name`, `name@alias` or `name@version`.'
        required: true
        schema:
          title: Ref
          type: string
          description: '`name`, `name@alias` or `name@version`.'
          examples:
          - gender-en-modern-svm
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelCard'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id011
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id011
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The stored model is damaged, or the present state does not allow the change.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id011
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id011
      deprecated: false
    delete:
      tags:
      - models
      summary: Delete an alias, a version that no alias names, or a whole name
      operationId: delete_model
      parameters:
      - name: ref
        in: path
        description: '`name`, `name@alias` or `name@version`.'
        required: true
        schema:
          title: Ref
          type: string
          description: '`name`, `name@alias` or `name@version`.'
          examples:
          - gender-en-modern-svm
      - name: all
        in: query
        description: Confirms that a bare name means every version and alias.
        required: false
        schema:
          title: All
          type: boolean
          description: Confirms that a bare name means every version and alias.
          default: false
      responses:
        '204':
          description: No Content
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id012
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id012
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The stored model is damaged, or the present state does not allow the change.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id012
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id012
      deprecated: false
  /v1/models/{ref}/tree:
    get:
      tags:
      - models
      summary: Read the tests of a tree model
      operationId: get_model_tree
      parameters:
      - name: ref
        in: path
        description: '`name`, `name@alias` or `name@version`.'
        required: true
        schema:
          title: Ref
          type: string
          description: '`name`, `name@alias` or `name@version`.'
          examples:
          - gender-en-modern-svm
      - name: index
        in: query
        description: Which of a forest's trees.
        required: false
        schema:
          title: Index
          minimum: 0.0
          type: integer
          description: Which of a forest's trees.
          default: 0
      - name: max_nodes
        in: query
        description: The deepest nodes past this many are left out.
        required: false
        schema:
          title: Max Nodes
          maximum: 10000
          minimum: 1.0
          type: integer
          description: The deepest nodes past this many are left out.
          default: 1000
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelTree'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id013
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id013
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The stored model is damaged, or the present state does not allow the change.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id013
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id013
      deprecated: false
  /v1/models/{ref}/predict:
    post:
      tags:
      - models
      summary: Apply one model to each document
      operationId: predict
      parameters:
      - name: ref
        in: path
        description: '`name`, `name@alias` or `name@version`.'
        required: true
        schema:
          title: Ref
          type: string
          description: '`name`, `name@alias` or `name@version`.'
          examples:
          - gender-en-modern-svm
      requestBody:
        description: Send either JSON or a form with files.
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PredictRequest'
          multipart/form-data:
            schema:
              required:
              - file
              type: object
              properties:
                file:
                  minItems: 1
                  type: array
                  items:
                    type: string
                    format: binary
                  description: Each file is a document whose id is its name. An unreadable one gets an `error`.
                top_features:
                  maximum: 1000
                  minimum: 0.0
                  type: integer
                  description: How many to list. 0 skips the explanation.
                  default: 10
                cache:
                  type: boolean
                  description: False keeps the text's feature counts out of the cache.
                  default: true
              additionalProperties: false
              description: Files are txt, docx, pdf, html, TEI, eml or chat exports.
        required: false
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PredictResponse'
        '400':
          description: The body is not JSON.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id014
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id014
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The stored model is damaged, or the present state does not allow the change.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The body, a text or the batch is past its limit.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The Content-Type is not application/json.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id014
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id014
      deprecated: false
  /v1/models/{name}/aliases/{alias}:
    put:
      tags:
      - models
      summary: Point an alias at a version
      operationId: set_alias
      parameters:
      - name: name
        in: path
        required: true
        schema:
          title: Name
          pattern: ^[a-z0-9][a-z0-9_-]{0,79}$
          type: string
          examples:
          - suspects
      - name: alias
        in: path
        required: true
        schema:
          title: Alias
          pattern: ^(?![0-9a-f]{12}$)[a-z0-9][a-z0-9_-]{0,79}$
          type: string
          examples:
          - default
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AliasRequest'
        required: true
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Alias'
        '400':
          description: The body is not JSON.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id015
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id015
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The stored model is damaged, or the present state does not allow the change.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The body, a text or the batch is past its limit.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The Content-Type is not application/json.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id015
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id015
        '507':
          description: The disk is full.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      deprecated: false
  /v1/models/{name}/aliases/{alias}/rollback:
    post:
      tags:
      - models
      summary: Point an alias at its previous version
      operationId: roll_back
      parameters:
      - name: name
        in: path
        required: true
        schema:
          title: Name
          pattern: ^[a-z0-9][a-z0-9_-]{0,79}$
          type: string
          examples:
          - suspects
      - name: alias
        in: path
        required: true
        schema:
          title: Alias
          pattern: ^(?![0-9a-f]{12}$)[a-z0-9][a-z0-9_-]{0,79}$
          type: string
          examples:
          - default
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Alias'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id016
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id016
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The stored model is damaged, or the present state does not allow the change.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id016
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id016
        '507':
          description: The disk is full.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      deprecated: false
  /v1/models/{ref}/export:
    get:
      tags:
      - models
      summary: Download one version as a zip file
      operationId: export_model
      parameters:
      - name: ref
        in: path
        description: '`name`, `name@alias` or `name@version`.'
        required: true
        schema:
          title: Ref
          type: string
          description: '`name`, `name@alias` or `name@version`.'
          examples:
          - gender-en-modern-svm
      responses:
        '200':
          description: A zip file.
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id017
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id017
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The stored model is damaged, or the present state does not allow the change.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id017
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id017
      deprecated: false
  /v1/models/{name}/import:
    post:
      tags:
      - models
      summary: Add an exported version to a name
      operationId: import_model
      parameters:
      - name: name
        in: path
        required: true
        schema:
          title: Name
          pattern: ^[a-z0-9][a-z0-9_-]{0,79}$
          type: string
          examples:
          - suspects
      - name: make_default
        in: query
        description: Serve it under the bare name even if the name has a default.
        required: false
        schema:
          title: Make Default
          type: boolean
          description: Serve it under the bare name even if the name has a default.
          default: false
      requestBody:
        description: An exported zip file.
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
        required: true
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Imported'
        '400':
          description: The body is not JSON.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id018
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id018
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The stored model is damaged, or the present state does not allow the change.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The body, a text or the batch is past its limit.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id018
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id018
        '507':
          description: The disk is full.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      deprecated: false
  /v1/models/{name}/versions:
    post:
      tags:
      - jobs
      summary: Train a new version of a model
      operationId: train_model
      parameters:
      - name: Idempotency-Key
        in: header
        description: The same request with the same key returns the first one's job, for as long as that is kept.
        required: false
        schema:
          title: Idempotency-Key
          type: string
          description: The same request with the same key returns the first one's job, for as long as that is kept.
      - name: Callback-Url
        in: header
        description: Gets a signed POST when the job ends. It must be one of WHOWROTE_CALLBACK_URLS.
        required: false
        schema:
          title: Callback-Url
          type: string
          description: Gets a signed POST when the job ends. It must be one of WHOWROTE_CALLBACK_URLS.
      - name: name
        in: path
        description: Lower-case letters, digits, `-` and `_`.
        required: true
        schema:
          title: Name
          type: string
          description: Lower-case letters, digits, `-` and `_`.
          examples:
          - suspects
      requestBody:
        description: Send either JSON or a form with files.
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TrainingRequest'
          multipart/form-data:
            schema:
              required:
              - file
              type: object
              properties:
                file:
                  type: string
                  description: A zip, table, mbox or JSON Lines file, named as such.
                  format: binary
                target:
                  type: string
                  description: The key to predict. For a verifier, `author` by default.
                task:
                  enum:
                  - classification
                  - verification
                  type: string
                group_by:
                  type: string
                  description: Documents that share this key stay in one fold. `id` says that none are related.
                open_set:
                  type: boolean
                  description: Allow for a writer who has none of the labels. True by default for `author`.
                recipe:
                  type: object
                  additionalProperties: true
                  description: Any keys of the `Recipe` schema. The rest are chosen for the task.
                make_default:
                  type: boolean
                  description: Serve this version, even in place of another or if it is weak.
                  default: false
                text_column:
                  type: string
                  description: The column or key that holds the text.
                author_column:
                  type: string
                  description: The column or key that names the writer.
                people:
                  type: object
                  additionalProperties:
                    type: string
                  description: For mail, from each address to its person.
              additionalProperties: false
        required: false
      responses:
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '400':
          description: The body is not JSON.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id019
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id019
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The body, a text or the batch is past its limit.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The Content-Type is not application/json.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id019
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id019
        '507':
          description: The disk is full.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      deprecated: false
  /v1/models/{ref}/evaluations:
    post:
      tags:
      - jobs
      summary: Score a model on a labelled corpus
      operationId: evaluate_model
      parameters:
      - name: Idempotency-Key
        in: header
        description: The same request with the same key returns the first one's job, for as long as that is kept.
        required: false
        schema:
          title: Idempotency-Key
          type: string
          description: The same request with the same key returns the first one's job, for as long as that is kept.
      - name: Callback-Url
        in: header
        description: Gets a signed POST when the job ends. It must be one of WHOWROTE_CALLBACK_URLS.
        required: false
        schema:
          title: Callback-Url
          type: string
          description: Gets a signed POST when the job ends. It must be one of WHOWROTE_CALLBACK_URLS.
      - name: ref
        in: path
        description: '`name`, `name@alias` or `name@version`.'
        required: true
        schema:
          title: Ref
          type: string
          description: '`name`, `name@alias` or `name@version`.'
          examples:
          - gender-en-modern-svm
      requestBody:
        description: Send either JSON or a form with files.
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EvaluationRequest'
          multipart/form-data:
            schema:
              required:
              - file
              type: object
              properties:
                file:
                  type: string
                  description: A zip, table, mbox or JSON Lines file, named as such.
                  format: binary
                target:
                  type: string
                  description: The key that holds the true label. By default, the model's.
                text_column:
                  type: string
                  description: The column or key that holds the text.
                author_column:
                  type: string
                  description: The column or key that names the writer.
                people:
                  type: object
                  additionalProperties:
                    type: string
                  description: For mail, from each address to its person.
              additionalProperties: false
        required: false
      responses:
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '400':
          description: The body is not JSON.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id020
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id020
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The stored model is damaged, or the present state does not allow the change.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The body, a text or the batch is past its limit.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The Content-Type is not application/json.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id020
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id020
        '507':
          description: The disk is full.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      deprecated: false
  /v1/jobs/score:
    post:
      tags:
      - jobs
      summary: Profile, or apply one model to, every document of a corpus
      operationId: score_corpus
      parameters:
      - name: Idempotency-Key
        in: header
        description: The same request with the same key returns the first one's job, for as long as that is kept.
        required: false
        schema:
          title: Idempotency-Key
          type: string
          description: The same request with the same key returns the first one's job, for as long as that is kept.
      - name: Callback-Url
        in: header
        description: Gets a signed POST when the job ends. It must be one of WHOWROTE_CALLBACK_URLS.
        required: false
        schema:
          title: Callback-Url
          type: string
          description: Gets a signed POST when the job ends. It must be one of WHOWROTE_CALLBACK_URLS.
      requestBody:
        description: Send either JSON or a form with files.
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ScoringRequest'
          multipart/form-data:
            schema:
              required:
              - file
              type: object
              properties:
                file:
                  type: string
                  description: A zip, table, mbox or JSON Lines file, named as such.
                  format: binary
                traits:
                  minItems: 1
                  type: array
                  items:
                    enum:
                    - author
                    - nationality
                    - gender
                    - age
                    type: string
                  default:
                  - author
                  - nationality
                  - gender
                  - age
                language:
                  pattern: ^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,5}$
                  type: string
                  description: '`en-GB` is `en`. Detected by default.'
                  examples:
                  - en
                register:
                  enum:
                  - modern
                  - literary
                  type: string
                  description: Detected by default.
                method:
                  enum:
                  - svm
                  - tree
                  - rd
                  type: string
                  description: '`tree` and `rd` are smaller and easier to read, but less accurate.'
                  default: svm
                models:
                  type: object
                  additionalProperties:
                    type: string
                  description: By trait, a model reference to use in place of the bundled model.
                top_features:
                  maximum: 1000
                  minimum: 0.0
                  type: integer
                  description: How many to list. 0 skips the explanation.
                  default: 0
                priors:
                  type: object
                  additionalProperties:
                    type: object
                    additionalProperties:
                      minimum: 0.0
                      type: number
                  description: By trait, how common each of the model's labels is among the possible writers.
                  examples:
                  - gender:
                      female: 0.5
                      male: 0.5
                cache:
                  type: boolean
                  description: False keeps the text's feature counts out of the cache.
                  default: true
                format:
                  enum:
                  - jsonl
                  - csv
                  type: string
                  default: jsonl
                model:
                  type: string
                  description: Apply this one model, in place of a profile.
                pool_by:
                  type: string
                  description: One answer for all the documents of each `author`.
                  const: author
                text_column:
                  type: string
                  description: The column or key that holds the text.
                author_column:
                  type: string
                  description: The column or key that names the writer.
                people:
                  type: object
                  additionalProperties:
                    type: string
                  description: For mail, from each address to its person.
              additionalProperties: false
        required: false
      responses:
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '400':
          description: The body is not JSON.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id021
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id021
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The stored model is damaged, or the present state does not allow the change.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The body, a text or the batch is past its limit.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The Content-Type is not application/json.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id021
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id021
        '507':
          description: The disk is full.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      deprecated: false
  /v1/jobs/link:
    post:
      tags:
      - jobs
      summary: Say which of many accounts are probably one writer
      operationId: link_corpus
      parameters:
      - name: Idempotency-Key
        in: header
        description: The same request with the same key returns the first one's job, for as long as that is kept.
        required: false
        schema:
          title: Idempotency-Key
          type: string
          description: The same request with the same key returns the first one's job, for as long as that is kept.
      - name: Callback-Url
        in: header
        description: Gets a signed POST when the job ends. It must be one of WHOWROTE_CALLBACK_URLS.
        required: false
        schema:
          title: Callback-Url
          type: string
          description: Gets a signed POST when the job ends. It must be one of WHOWROTE_CALLBACK_URLS.
      requestBody:
        description: Send either JSON or a form with files.
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LinkRequest'
          multipart/form-data:
            schema:
              required:
              - file
              type: object
              properties:
                file:
                  type: string
                  description: A zip, table, mbox or JSON Lines file, named as such.
                  format: binary
                text_column:
                  type: string
                  description: The column or key that holds the text.
                author_column:
                  type: string
                  description: The column or key that names the writer.
                people:
                  type: object
                  additionalProperties:
                    type: string
                  description: For mail, from each address to its person.
              additionalProperties: false
        required: false
      responses:
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '400':
          description: The body is not JSON.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id022
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id022
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The body, a text or the batch is past its limit.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The Content-Type is not application/json.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id022
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id022
        '507':
          description: The disk is full.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      deprecated: false
  /v1/jobs:
    get:
      tags:
      - jobs
      summary: List the jobs
      operationId: list_jobs
      parameters:
      - name: status
        in: query
        required: false
        schema:
          title: Status
          anyOf:
          - enum:
            - queued
            - running
            - succeeded
            - failed
            - cancelled
            type: string
          - type: 'null'
      - name: limit
        in: query
        required: false
        schema:
          title: Limit
          maximum: 1000
          minimum: 1.0
          type: integer
          default: 100
      - name: before
        in: query
        description: Only jobs older than this one.
        required: false
        schema:
          title: Before
          anyOf:
          - pattern: ^[0-9a-f]{32}$
            type: string
          - type: 'null'
          description: Only jobs older than this one.
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobList'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id023
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id023
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id023
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id023
      deprecated: false
  /v1/jobs/{id}:
    get:
      tags:
      - jobs
      summary: Read a job's status, progress and result
      operationId: get_job
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
          examples:
          - 01a2b3c4d5e69f8e7d6c5b4a39281706
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id024
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id024
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id024
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id024
      deprecated: false
    delete:
      tags:
      - jobs
      summary: Cancel a job, and delete its record, upload and result
      operationId: delete_job
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
          examples:
          - 01a2b3c4d5e69f8e7d6c5b4a39281706
      responses:
        '204':
          description: No Content
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id025
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id025
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id025
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id025
      deprecated: false
  /v1/jobs/{id}/cancel:
    post:
      tags:
      - jobs
      summary: Cancel a job
      operationId: cancel_job
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
          examples:
          - 01a2b3c4d5e69f8e7d6c5b4a39281706
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id026
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id026
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The stored model is damaged, or the present state does not allow the change.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id026
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id026
      deprecated: false
  /v1/jobs/{id}/result:
    get:
      tags:
      - jobs
      summary: Download a scoring's lines, an evaluation's page or a linking's answer
      operationId: get_job_result
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
          examples:
          - 01a2b3c4d5e69f8e7d6c5b4a39281706
      responses:
        '200':
          description: The file.
          content:
            application/x-ndjson:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/html:
              schema:
                type: string
            application/json:
              schema:
                $ref: '#/components/schemas/LinkResponse'
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id027
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id027
        '404':
          description: There is no such model or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The stored model is damaged, or the present state does not allow the change.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The caller is past its rate limit. `Retry-After` says for how many seconds.
          content: *id027
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content: *id027
      deprecated: false
  /health/live:
    get:
      tags:
      - health
      summary: Whether the process answers
      operationId: live
      responses:
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
      deprecated: false
      security: []
  /health/ready:
    get:
      tags:
      - health
      summary: Whether the models are loaded, and the state of the cache and the storage
      operationId: ready
      responses:
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Readiness'
        '503':
          description: The service is overloaded (with `Retry-After`), or its storage cannot be reached.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      deprecated: false
      security: []
  /metrics:
    get:
      tags:
      - health
      summary: Requests, latency, cache hits, abstentions and jobs, for Prometheus
      operationId: metrics
      responses:
        '200':
          description: Prometheus's text format.
          content:
            text/plain:
              schema:
                type: string
        '401':
          description: An API key is needed, or the one sent is wrong.
          content: &id028
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The service has no API key, and the caller is not local.
          content: *id028
        '422':
          description: A field is missing, unknown or wrong.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      deprecated: false
components:
  schemas:
    ProfileResponse:
      title: ProfileResponse
      required:
      - language
      - register
      - words
      - text_sha256
      - predictions
      type: object
      properties:
        language:
          title: Language
          anyOf:
          - type: string
          - type: 'null'
          description: ISO 639. Null if the text is too short to tell.
          examples:
          - en
        register:
          title: Register
          anyOf:
          - enum:
            - modern
            - literary
            type: string
          - type: 'null'
          description: Null if no bundled model can read it.
        genre:
          title: Genre
          anyOf:
          - type: string
          - type: 'null'
          description: The kind of writing that the text was taken for. Null if it is like none that was validated.
          examples:
          - work-email
        machine_written:
          title: Machine Written
          anyOf:
          - type: boolean
          - type: 'null'
          description: 'Whether it reads as a language model''s. False proves nothing. Null where that is not checked:
            only modern English of 150 words or more is.'
        words:
          title: Words
          type: integer
          description: Words counted, with a repeated passage counted once.
          examples:
          - 312
        text_sha256:
          title: Text Sha256
          type: string
          description: Of the text in UTF-8; with `texts`, sorted and joined by line feeds.
        predictions:
          title: Predictions
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Prediction'
          description: By trait.
        text:
          title: Text
          anyOf:
          - type: string
          - type: 'null'
          description: One file's prose, which spans index.
        texts:
          title: Texts
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: The prose of pooled files.
        files:
          title: Files
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: The file of each of `texts`.
        removed:
          title: Removed
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: What was left out as not the writer's prose, after the file's name if there are several.
        skipped:
          title: Skipped
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Each file that could not be read, with the cause.
        senders:
          title: Senders
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/SenderProfile'
          - type: 'null'
          description: For a chat of several people, the profile of each. The chat's own predictions then abstain.
    AppliedValidation:
      title: AppliedValidation
      required:
      - genre
      - words
      - texts
      - accuracy
      - baseline
      type: object
      properties:
        genre:
          title: Genre
          anyOf:
          - type: string
          - type: 'null'
          description: '`unseen` for genres that were left out of training. Null for all of the model''s corpus.'
          examples:
          - work-email
        words:
          title: Words
          anyOf:
          - type: integer
          - type: 'null'
          description: The texts had this many words, or somewhat more. Null for whole texts.
        texts:
          title: Texts
          type: integer
        accuracy:
          title: Accuracy
          type: number
          description: If the model's priors are equal, the labels weigh equally in it.
        baseline:
          title: Baseline
          type: number
          description: The accuracy of always giving one label.
      description: How often the model was right on other writers' texts of one genre and about one length.
    Feature:
      title: Feature
      required:
      - family
      - feature
      - value
      - weight
      - contribution
      - spans
      type: object
      properties:
        family:
          title: Family
          type: string
          examples:
          - word
        feature:
          title: Feature
          type: string
          examples:
          - whilst
        value:
          title: Value
          type: number
          description: 'Averaged over segments: tf-idf for an SVM, and the count per 100 words for trees and Delta.'
          examples:
          - 0.09
        weight:
          title: Weight
          anyOf:
          - type: number
          - type: 'null'
          description: Null for trees and Delta.
          examples:
          - 2.0
        contribution:
          title: Contribution
          type: number
          description: Positive for the label, negative against it.
          examples:
          - 0.18
        spans:
          title: Spans
          type: array
          items:
            type: array
            items:
              type: integer
          description: Up to 20 `[start, end)` in code points of the text as sent. With `texts`, a third number
            is the piece's index.
          examples:
          - - - 14
              - 20
        distance:
          title: Distance
          anyOf:
          - type: number
          - type: 'null'
          description: For Delta, its share of the distance to the label.
        notes:
          title: Notes
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: For a spelling error, the suggestion at each span.
        kind:
          title: Kind
          anyOf:
          - enum:
            - style
            - topic
            type: string
          - type: 'null'
          description: '`topic` if it holds a content word or a part of one. Null only in results of release 0.1.0.'
      description: One term of a score. For a linear model, `contribution = value * weight`.
    ModelId:
      title: ModelId
      required:
      - name
      - version
      type: object
      properties:
        name:
          title: Name
          type: string
          examples:
          - nationality-en-modern-svm
        version:
          title: Version
          type: string
          examples:
          - 3f9c2a71b0de
    Prediction:
      title: Prediction
      required:
      - status
      type: object
      properties:
        status:
          title: Status
          enum:
          - ok
          - abstained
          type: string
        reason:
          title: Reason
          anyOf:
          - enum:
            - too_short
            - unsupported_language
            - no_model
            - unknown_author
            - other_nationality
            - out_of_domain
            - several_writers
            type: string
          - type: 'null'
        detail:
          title: Detail
          anyOf:
          - type: string
          - type: 'null'
          description: Why it abstained, and what to do.
        label:
          title: Label
          anyOf:
          - type: string
          - type: 'null'
          description: The most probable label.
          examples:
          - GB
        probabilities:
          title: Probabilities
          type: object
          additionalProperties:
            type: number
          description: Calibrated for the text's length, most probable first. If there is a `none_probability`,
            given that the writer has one of these labels.
          default: {}
          examples:
          - AU: 0.07
            CA: 0.03
            GB: 0.71
            IE: 0.12
            NZ: 0.05
            US: 0.02
        none_probability:
          title: None Probability
          anyOf:
          - type: number
          - type: 'null'
          description: That the writer is none of the model's authors, or from none of its countries.
        score:
          title: Score
          anyOf:
          - type: number
          - type: 'null'
          description: The label's score before calibration.
        base:
          title: Base
          anyOf:
          - type: number
          - type: 'null'
          description: The score of a text with no features.
        rest:
          title: Rest
          anyOf:
          - type: number
          - type: 'null'
          description: The sum of the contributions that are not listed.
        features:
          title: Features
          type: array
          items:
            $ref: '#/components/schemas/Feature'
          description: The strongest for and against the label.
          default: []
        path:
          title: Path
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: For trees, the tests that the most typical segment met. In a forest, those of one tree.
        steps:
          title: Steps
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Step'
          - type: 'null'
          description: The tests of `path`, as fields.
        distance:
          title: Distance
          anyOf:
          - type: number
          - type: 'null'
          description: For Delta, the distance to the label.
        votes:
          title: Votes
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Vote'
          - type: 'null'
          description: If segments vote, each one's choice. `score` is then the label's share of them.
        model:
          anyOf:
          - $ref: '#/components/schemas/ModelId'
          - type: 'null'
        warnings:
          title: Warnings
          type: array
          items:
            type: string
          description: What a reader of the answer must also know.
          default: []
        validation:
          anyOf:
          - $ref: '#/components/schemas/AppliedValidation'
          - type: 'null'
          description: The test that is most like this text.
      description: An answer or an abstention. `base` + the listed contributions + `rest` = `score`.
    SenderProfile:
      title: SenderProfile
      required:
      - language
      - register
      - words
      - text_sha256
      - predictions
      - sender
      - text
      type: object
      properties:
        language:
          title: Language
          anyOf:
          - type: string
          - type: 'null'
          description: ISO 639. Null if the text is too short to tell.
          examples:
          - en
        register:
          title: Register
          anyOf:
          - enum:
            - modern
            - literary
            type: string
          - type: 'null'
          description: Null if no bundled model can read it.
        genre:
          title: Genre
          anyOf:
          - type: string
          - type: 'null'
          description: The kind of writing that the text was taken for. Null if it is like none that was validated.
          examples:
          - work-email
        machine_written:
          title: Machine Written
          anyOf:
          - type: boolean
          - type: 'null'
          description: 'Whether it reads as a language model''s. False proves nothing. Null where that is not checked:
            only modern English of 150 words or more is.'
        words:
          title: Words
          type: integer
          description: Words counted, with a repeated passage counted once.
          examples:
          - 312
        text_sha256:
          title: Text Sha256
          type: string
          description: Of the text in UTF-8; with `texts`, sorted and joined by line feeds.
        predictions:
          title: Predictions
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Prediction'
          description: By trait.
        sender:
          title: Sender
          type: string
        text:
          title: Text
          type: string
          description: The sender's own messages, which spans index.
    Step:
      title: Step
      required:
      - family
      - feature
      - is_rate
      - value
      - threshold
      - is_above
      - change
      type: object
      properties:
        family:
          title: Family
          type: string
          examples:
          - word
        feature:
          title: Feature
          type: string
          examples:
          - whilst
        is_rate:
          title: Is Rate
          type: boolean
          description: Whether `value` and `threshold` are counts per 100 words.
        value:
          title: Value
          type: number
        threshold:
          title: Threshold
          type: number
        is_above:
          title: Is Above
          type: boolean
          description: True for more than the threshold, and false for at most that.
        change:
          title: Change
          type: number
          description: What the test added to the label's score.
      description: One test of a tree, as a segment met it.
    Vote:
      title: Vote
      required:
      - spans
      - label
      - score
      - base
      - rest
      - features
      type: object
      properties:
        spans:
          title: Spans
          type: array
          items:
            type: array
            items:
              type: integer
          description: Where the segment is; with `texts`, the piece that it begins in.
        label:
          title: Label
          anyOf:
          - type: string
          - type: 'null'
          description: Null for none of the model's authors.
        score:
          title: Score
          type: number
        base:
          title: Base
          type: number
        rest:
          title: Rest
          type: number
        features:
          title: Features
          type: array
          items:
            $ref: '#/components/schemas/Feature'
      description: One segment's choice. `base` + the listed contributions + `rest` = its own `score`.
    ProfileRequest:
      title: ProfileRequest
      type: object
      properties:
        text:
          title: Text
          anyOf:
          - type: string
          - type: 'null'
          description: Send this or `texts`.
        texts:
          title: Texts
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Many short pieces by one writer, in any order.
        traits:
          title: Traits
          anyOf:
          - minItems: 1
            type: array
            items:
              enum:
              - author
              - nationality
              - gender
              - age
              type: string
          - type: 'null'
          default:
          - author
          - nationality
          - gender
          - age
        language:
          title: Language
          anyOf:
          - pattern: ^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,5}$
            type: string
          - type: 'null'
          description: '`en-GB` is `en`. Detected by default.'
          examples:
          - en
        register:
          title: Register
          anyOf:
          - enum:
            - modern
            - literary
            type: string
          - type: 'null'
          description: Detected by default.
        method:
          title: Method
          anyOf:
          - enum:
            - svm
            - tree
            - rd
            type: string
          - type: 'null'
          description: '`tree` and `rd` are smaller and easier to read, but less accurate.'
          default: svm
        models:
          title: Models
          anyOf:
          - type: object
            additionalProperties:
              type: string
          - type: 'null'
          description: By trait, a model reference to use in place of the bundled model.
        top_features:
          title: Top Features
          anyOf:
          - maximum: 1000
            minimum: 0.0
            type: integer
          - type: 'null'
          description: How many to list. 0 skips the explanation.
          default: 10
        priors:
          title: Priors
          anyOf:
          - type: object
            additionalProperties:
              type: object
              additionalProperties:
                minimum: 0.0
                type: number
            examples:
            - gender:
                female: 0.5
                male: 0.5
          - type: 'null'
          description: By trait, how common each of the model's labels is among the possible writers.
        cache:
          title: Cache
          anyOf:
          - type: boolean
          - type: 'null'
          description: False keeps the text's feature counts out of the cache.
          default: true
        evidence:
          title: Evidence
          anyOf:
          - enum:
            - record
            - report
            - case
            type: string
          - type: 'null'
          description: 'In place of the plain answer: a JSON `record`, an HTML `report` or a CASE/UCO bundle (`case`).'
        name:
          title: Name
          anyOf:
          - maxLength: 1000
            type: string
          - type: 'null'
          description: What evidence calls `text` or `texts`, such as their sender's name.
      additionalProperties: false
      examples:
      - text: We took the train up to Leeds on Saturday, and it rained the whole way. My mum had packed far too
          many sandwiches, so we shared them with the couple opposite whilst the guard apologised for the delay.
    EvidenceRecord:
      title: EvidenceRecord
      required:
      - kind
      - question
      - created_at
      - software
      - parameters
      - inputs
      - corpus
      - skipped
      - models
      - result
      type: object
      properties:
        format:
          title: Format
          type: string
          default: whowrote-evidence
          const: whowrote-evidence
        format_version:
          title: Format Version
          type: integer
          default: 2
        kind:
          title: Kind
          enum:
          - profile
          - attribution
          - verification
          type: string
        question:
          title: Question
          type: string
        created_at:
          title: Created At
          type: string
          description: UTC.
          examples:
          - '2026-03-01T09:30:00Z'
        software:
          title: Software
          type: object
          additionalProperties:
            type: string
          description: Versions, by package.
        parameters:
          title: Parameters
          type: object
          additionalProperties: true
        inputs:
          title: Inputs
          type: array
          items:
            $ref: '#/components/schemas/RecordedInput'
        corpus:
          anyOf:
          - $ref: '#/components/schemas/RecordedCorpus'
          - type: 'null'
        reference_corpus:
          anyOf:
          - $ref: '#/components/schemas/RecordedCorpus'
          - type: 'null'
        skipped:
          title: Skipped
          type: array
          items:
            type: string
          description: Each input that could not be used, with the cause.
        models:
          title: Models
          type: array
          items:
            $ref: '#/components/schemas/RecordedModel'
        result:
          title: Result
          type: object
          additionalProperties: true
          description: The plain answer, less any extracted text and failed document.
        sha256:
          title: Sha256
          type: string
          description: Of the rest of the record. A checksum, not a signature.
          default: ''
      additionalProperties: false
    Bin:
      title: Bin
      required:
      - confidence
      - accuracy
      - texts
      type: object
      properties:
        confidence:
          title: Confidence
          type: number
        accuracy:
          title: Accuracy
          type: number
        texts:
          title: Texts
          type: integer
      description: Answers given with about the same probability.
    RecordedCorpus:
      title: RecordedCorpus
      required:
      - name
      - files
      - text_column
      - people
      - author
      - notes
      type: object
      properties:
        name:
          title: Name
          type: string
        files:
          title: Files
          type: object
          additionalProperties:
            type: string
          description: The SHA-256 of each file's bytes, by name.
        text_column:
          title: Text Column
          anyOf:
          - type: string
          - type: 'null'
        author_column:
          title: Author Column
          anyOf:
          - type: string
          - type: 'null'
        people:
          title: People
          type: object
          additionalProperties:
            type: string
        author:
          title: Author
          anyOf:
          - type: string
          - type: 'null'
          description: The one author whose texts were taken.
        without:
          title: Without
          anyOf:
          - type: string
          - type: 'null'
          description: The author who is no reference writer.
        notes:
          title: Notes
          type: array
          items:
            type: string
          description: What reading it skipped and removed.
      additionalProperties: false
      description: The corpus that the known or the reference texts were read from.
    RecordedInput:
      title: RecordedInput
      required:
      - role
      - origin
      - sha256
      - text_sha256
      - characters
      type: object
      properties:
        role:
          title: Role
          enum:
          - questioned
          - known
          - reference
          type: string
        origin:
          title: Origin
          enum:
          - text
          - file
          - corpus
          type: string
          description: '`text` was sent as a string.'
        name:
          title: Name
          anyOf:
          - type: string
          - type: integer
          - type: 'null'
          description: The file's name or the document's id.
        sha256:
          title: Sha256
          anyOf:
          - type: string
          - type: 'null'
          description: Of the file's bytes, or the string's UTF-8. Null within a corpus.
        text_sha256:
          title: Text Sha256
          type: string
          description: Of the text that was analysed, in UTF-8.
        characters:
          title: Characters
          type: integer
        removed:
          title: Removed
          type: array
          items:
            type: string
          description: What the file held that is not the writer's prose.
          default: []
        document:
          title: Document
          anyOf:
          - type: integer
          - type: 'null'
          description: Which questioned document it is, or is a piece of.
        is_piece:
          title: Is Piece
          type: boolean
          default: false
        candidate:
          title: Candidate
          anyOf:
          - type: string
          - type: 'null'
          description: Whose known or reference text it is.
        group:
          title: Group
          anyOf:
          - type: string
          - type: 'null'
      additionalProperties: false
      description: One text, and where it came from.
    RecordedModel:
      title: RecordedModel
      required:
      - name
      - version
      - sha256
      type: object
      properties:
        name:
          title: Name
          type: string
        version:
          title: Version
          type: string
        sha256:
          title: Sha256
          type: string
          description: Of its `arrays.safetensors`. For attribution, of the method's version, the parameters and
            the known texts, from which it is fitted.
        target:
          title: Target
          anyOf:
          - type: string
          - type: 'null'
        priors:
          title: Priors
          type: object
          additionalProperties:
            type: number
          default: {}
        data:
          title: Data
          type: array
          items:
            $ref: '#/components/schemas/Source'
          default: []
        limits:
          title: Limits
          type: array
          items:
            type: string
          default: []
        validation:
          anyOf:
          - $ref: '#/components/schemas/RecordedValidation'
          - type: 'null'
      additionalProperties: false
    RecordedValidation:
      title: RecordedValidation
      required:
      - method
      - groups
      - overall
      - by_length
      - reliability
      type: object
      properties:
        method:
          title: Method
          type: string
        groups:
          title: Groups
          type: integer
        overall:
          $ref: '#/components/schemas/Scores'
        by_length:
          title: By Length
          type: array
          items:
            $ref: '#/components/schemas/Scores'
        reliability:
          title: Reliability
          type: array
          items:
            $ref: '#/components/schemas/Bin'
        beats_baseline:
          title: Beats Baseline
          anyOf:
          - type: boolean
          - type: 'null'
      additionalProperties: false
    Scores:
      title: Scores
      required:
      - words
      - genre
      - texts
      - accuracy
      - majority_baseline
      - balanced_accuracy
      - calibration_error
      - recall
      type: object
      properties:
        words:
          title: Words
          anyOf:
          - type: integer
          - type: 'null'
          description: The length that texts were cropped to; null for whole texts.
        genre:
          title: Genre
          anyOf:
          - type: string
          - type: 'null'
          description: Null for all genres together.
        texts:
          title: Texts
          type: integer
        accuracy:
          title: Accuracy
          type: number
        accuracy_interval:
          title: Accuracy Interval
          anyOf:
          - type: array
            items:
              type: number
          - type: 'null'
          description: 95%, allowing for related texts.
        majority_baseline:
          title: Majority Baseline
          type: number
          description: The accuracy of always giving the commonest label.
        balanced_accuracy:
          title: Balanced Accuracy
          type: number
          description: The mean of `recall`.
        macro_f1:
          title: Macro F1
          anyOf:
          - type: number
          - type: 'null'
        calibration_error:
          title: Calibration Error
          type: number
          description: Expected calibration error, over ten bins.
        recall:
          title: Recall
          type: object
          additionalProperties:
            type: number
      description: Results on texts of one length and genre.
    Source:
      title: Source
      required:
      - name
      - documents
      type: object
      properties:
        name:
          title: Name
          type: string
        documents:
          title: Documents
          type: integer
        credit:
          title: Credit
          anyOf:
          - type: string
          - type: 'null'
        terms:
          title: Terms
          anyOf:
          - type: string
          - type: 'null'
      description: A corpus that the model was trained on.
    BatchResponse:
      title: BatchResponse
      required:
      - results
      type: object
      properties:
        results:
          title: Results
          type: array
          items:
            anyOf:
            - $ref: '#/components/schemas/ProfileResult'
            - $ref: '#/components/schemas/FailedResult'
          description: In the order of `documents`.
    FailedResult:
      title: FailedResult
      required:
      - id
      - error
      type: object
      properties:
        metadata:
          title: Metadata
          anyOf:
          - type: object
            additionalProperties: true
          - type: 'null'
          description: The document's, if it had any.
        id:
          title: Id
          anyOf:
          - maxLength: 1000
            type: string
          - type: integer
          - type: 'null'
          description: Null if the document had no valid id.
        error:
          $ref: '#/components/schemas/Problem'
    Fault:
      title: Fault
      required:
      - field
      - cause
      type: object
      properties:
        field:
          title: Field
          type: string
          examples:
          - traits.0
        cause:
          title: Cause
          type: string
          examples:
          - Input should be 'author', 'nationality', 'gender' or 'age'
    Limit:
      title: Limit
      required:
      - most
      - unit
      type: object
      properties:
        most:
          title: Most
          type: integer
          examples:
          - 1000000
        unit:
          title: Unit
          type: string
          examples:
          - characters
    Problem:
      title: Problem
      required:
      - title
      - status
      - detail
      type: object
      properties:
        type:
          title: Type
          type: string
          default: about:blank
        title:
          title: Title
          type: string
          examples:
          - Unprocessable Entity
        status:
          title: Status
          type: integer
          examples:
          - 422
        detail:
          title: Detail
          type: string
        errors:
          title: Errors
          type: array
          items:
            $ref: '#/components/schemas/Fault'
          default: []
        limit:
          anyOf:
          - $ref: '#/components/schemas/Limit'
          - type: 'null'
          description: The service's limit that the input is past.
      description: RFC 9457.
    ProfileResult:
      title: ProfileResult
      required:
      - language
      - register
      - words
      - text_sha256
      - predictions
      - id
      type: object
      properties:
        language:
          title: Language
          anyOf:
          - type: string
          - type: 'null'
          description: ISO 639. Null if the text is too short to tell.
          examples:
          - en
        register:
          title: Register
          anyOf:
          - enum:
            - modern
            - literary
            type: string
          - type: 'null'
          description: Null if no bundled model can read it.
        genre:
          title: Genre
          anyOf:
          - type: string
          - type: 'null'
          description: The kind of writing that the text was taken for. Null if it is like none that was validated.
          examples:
          - work-email
        machine_written:
          title: Machine Written
          anyOf:
          - type: boolean
          - type: 'null'
          description: 'Whether it reads as a language model''s. False proves nothing. Null where that is not checked:
            only modern English of 150 words or more is.'
        words:
          title: Words
          type: integer
          description: Words counted, with a repeated passage counted once.
          examples:
          - 312
        text_sha256:
          title: Text Sha256
          type: string
          description: Of the text in UTF-8; with `texts`, sorted and joined by line feeds.
        predictions:
          title: Predictions
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Prediction'
          description: By trait.
        text:
          title: Text
          anyOf:
          - type: string
          - type: 'null'
          description: One file's prose, which spans index.
        texts:
          title: Texts
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: The prose of pooled files.
        files:
          title: Files
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: The file of each of `texts`.
        removed:
          title: Removed
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: What was left out as not the writer's prose, after the file's name if there are several.
        skipped:
          title: Skipped
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Each file that could not be read, with the cause.
        senders:
          title: Senders
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/SenderProfile'
          - type: 'null'
          description: For a chat of several people, the profile of each. The chat's own predictions then abstain.
        metadata:
          title: Metadata
          anyOf:
          - type: object
            additionalProperties: true
          - type: 'null'
          description: The document's, if it had any.
        id:
          title: Id
          anyOf:
          - maxLength: 1000
            type: string
          - type: integer
    BatchRequest:
      title: BatchRequest
      required:
      - documents
      type: object
      properties:
        traits:
          title: Traits
          anyOf:
          - minItems: 1
            type: array
            items:
              enum:
              - author
              - nationality
              - gender
              - age
              type: string
          - type: 'null'
          default:
          - author
          - nationality
          - gender
          - age
        language:
          title: Language
          anyOf:
          - pattern: ^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,5}$
            type: string
          - type: 'null'
          description: '`en-GB` is `en`. Detected by default.'
          examples:
          - en
        register:
          title: Register
          anyOf:
          - enum:
            - modern
            - literary
            type: string
          - type: 'null'
          description: Detected by default.
        method:
          title: Method
          anyOf:
          - enum:
            - svm
            - tree
            - rd
            type: string
          - type: 'null'
          description: '`tree` and `rd` are smaller and easier to read, but less accurate.'
          default: svm
        models:
          title: Models
          anyOf:
          - type: object
            additionalProperties:
              type: string
          - type: 'null'
          description: By trait, a model reference to use in place of the bundled model.
        top_features:
          title: Top Features
          anyOf:
          - maximum: 1000
            minimum: 0.0
            type: integer
          - type: 'null'
          description: How many to list. 0 skips the explanation.
          default: 10
        priors:
          title: Priors
          anyOf:
          - type: object
            additionalProperties:
              type: object
              additionalProperties:
                minimum: 0.0
                type: number
            examples:
            - gender:
                female: 0.5
                male: 0.5
          - type: 'null'
          description: By trait, how common each of the model's labels is among the possible writers.
        cache:
          title: Cache
          anyOf:
          - type: boolean
          - type: 'null'
          description: False keeps the text's feature counts out of the cache.
          default: true
        documents:
          title: Documents
          type: array
          items:
            $ref: '#/components/schemas/BatchDocument'
          description: An invalid document gets an `error` in its place, and does not fail the others.
      additionalProperties: false
      examples:
      - documents:
        - id: letter-1
          text: We took the train up to Leeds on Saturday, and it rained the whole way. My mum had packed far too
            many sandwiches, so we shared them with the couple opposite whilst the guard apologised for the delay.
        traits:
        - gender
        - age
    BatchDocument:
      title: BatchDocument
      required:
      - id
      type: object
      properties:
        text:
          title: Text
          anyOf:
          - type: string
          - type: 'null'
          description: Send this or `texts`.
        texts:
          title: Texts
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Many short pieces by one writer, in any order.
        id:
          title: Id
          anyOf:
          - maxLength: 1000
            type: string
          - type: integer
          examples:
          - letter-1
        language:
          title: Language
          anyOf:
          - pattern: ^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,5}$
            type: string
          - type: 'null'
          description: In place of the request's, for this document.
        metadata:
          title: Metadata
          anyOf:
          - type: object
            additionalProperties: true
          - type: 'null'
          description: Comes back untouched with the answer. Up to 10,000 bytes.
      additionalProperties: false
    CorpusResponse:
      title: CorpusResponse
      required:
      - writers
      - unattributed
      - reading
      type: object
      properties:
        writers:
          title: Writers
          type: object
          additionalProperties:
            type: array
            items:
              $ref: '#/components/schemas/CorpusText'
          description: By name, each writer's texts.
        unattributed:
          title: Unattributed
          type: array
          items:
            $ref: '#/components/schemas/CorpusText'
          description: The texts that name no writer.
        reading:
          $ref: '#/components/schemas/Reading'
    CorpusText:
      title: CorpusText
      required:
      - id
      - text
      - group
      type: object
      properties:
        id:
          title: Id
          type: string
        text:
          title: Text
          type: string
        group:
          title: Group
          anyOf:
          - type: string
          - type: 'null'
          description: Its thread or work.
    Reading:
      title: Reading
      type: object
      properties:
        layout:
          title: Layout
          type: string
          default: ''
        documents:
          title: Documents
          type: integer
          default: 0
        skipped:
          title: Skipped
          type: array
          items:
            $ref: '#/components/schemas/Skipped'
        more_skipped:
          title: More Skipped
          type: integer
          description: How many were skipped after the first 10,000.
          default: 0
        removed:
          title: Removed
          type: object
          additionalProperties:
            type: integer
          description: What was cut, and from how many documents.
        notes:
          title: Notes
          type: array
          items:
            type: string
    Skipped:
      title: Skipped
      required:
      - name
      - reason
      type: object
      properties:
        name:
          title: Name
          type: string
        reason:
          title: Reason
          type: string
    CorpusRequest:
      title: CorpusRequest
      required:
      - files
      type: object
      properties:
        files:
          title: Files
          minItems: 1
          type: array
          items:
            $ref: '#/components/schemas/CorpusFile'
        text_column:
          title: Text Column
          anyOf:
          - type: string
          - type: 'null'
          description: The column or key that holds the text.
        author_column:
          title: Author Column
          anyOf:
          - type: string
          - type: 'null'
          description: The column or key that names the writer.
      additionalProperties: false
      examples:
      - files:
        - content: YXV0aG9yLHRleHQKQXNoLEhlbGxvIGFsbAo=
          name: notes.csv
    CorpusFile:
      title: CorpusFile
      required:
      - name
      - content
      type: object
      properties:
        name:
          title: Name
          maxLength: 1000
          minLength: 1
          type: string
          description: Its path in the corpus.
        content:
          title: Content
          type: string
          format: base64
      additionalProperties: false
    AttributeResponse:
      title: AttributeResponse
      required:
      - results
      type: object
      properties:
        results:
          title: Results
          type: array
          items:
            anyOf:
            - $ref: '#/components/schemas/AttributionResult'
            - $ref: '#/components/schemas/FailedResult'
          description: In the order of `documents`.
        removed:
          title: Removed
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: 'With files: what was left out of each.'
        skipped:
          title: Skipped
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Each file that could not be read, and why.
    AttributionResult:
      title: AttributionResult
      required:
      - status
      - id
      type: object
      properties:
        status:
          title: Status
          enum:
          - ok
          - abstained
          type: string
        reason:
          title: Reason
          anyOf:
          - enum:
            - too_short
            - unsupported_language
            - no_model
            - unknown_author
            - other_nationality
            - out_of_domain
            - several_writers
            type: string
          - type: 'null'
        detail:
          title: Detail
          anyOf:
          - type: string
          - type: 'null'
          description: Why it abstained, and what to do.
        label:
          title: Label
          anyOf:
          - type: string
          - type: 'null'
          description: The most probable label.
          examples:
          - GB
        probabilities:
          title: Probabilities
          type: object
          additionalProperties:
            type: number
          description: Calibrated for the text's length, most probable first. If there is a `none_probability`,
            given that the writer has one of these labels.
          default: {}
          examples:
          - AU: 0.07
            CA: 0.03
            GB: 0.71
            IE: 0.12
            NZ: 0.05
            US: 0.02
        none_probability:
          title: None Probability
          anyOf:
          - type: number
          - type: 'null'
          description: That the writer is none of the model's authors, or from none of its countries.
        score:
          title: Score
          anyOf:
          - type: number
          - type: 'null'
          description: The label's score before calibration.
        base:
          title: Base
          anyOf:
          - type: number
          - type: 'null'
          description: The score of a text with no features.
        rest:
          title: Rest
          anyOf:
          - type: number
          - type: 'null'
          description: The sum of the contributions that are not listed.
        features:
          title: Features
          type: array
          items:
            $ref: '#/components/schemas/CaseFeature'
          description: The strongest for and against `closest`.
          default: []
        path:
          title: Path
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: For trees, the tests that the most typical segment met. In a forest, those of one tree.
        steps:
          title: Steps
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Step'
          - type: 'null'
          description: The tests of `path`, as fields.
        distance:
          title: Distance
          anyOf:
          - type: number
          - type: 'null'
          description: For Delta, the distance to the label.
        votes:
          title: Votes
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Vote'
          - type: 'null'
          description: If segments vote, each one's choice. `score` is then the label's share of them.
        model:
          anyOf:
          - $ref: '#/components/schemas/ModelId'
          - type: 'null'
        warnings:
          title: Warnings
          type: array
          items:
            type: string
          description: What a reader of the answer must also know.
          default: []
        validation:
          anyOf:
          - $ref: '#/components/schemas/AttributionValidation'
          - type: 'null'
        habits:
          title: Habits
          type: array
          items:
            $ref: '#/components/schemas/Habit'
          description: Shared ones, then differing ones, the most telling first.
          default: []
        counted:
          anyOf:
          - $ref: '#/components/schemas/Counted'
          - type: 'null'
        style_alone:
          anyOf:
          - $ref: '#/components/schemas/StyleAlone'
          - type: 'null'
        closest:
          title: Closest
          anyOf:
          - type: string
          - type: 'null'
          description: The candidate whom the score and the grounds are about, even if nobody is named.
        language:
          title: Language
          anyOf:
          - type: string
          - type: 'null'
        also_known:
          title: Also Known
          type: array
          items:
            $ref: '#/components/schemas/KnownCopy'
          description: Known texts that hold much of the questioned one.
          default: []
        copied:
          title: Copied
          type: array
          items:
            type: array
            items:
              type: integer
          description: Spans that the known texts have too. They are left out.
          default: []
        windows:
          title: Windows
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Window'
          - type: 'null'
          description: With `window_words`, who wrote which part.
        changes:
          title: Changes
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Change'
          - type: 'null'
          description: With `window_words`, where the hand changes.
        style_score:
          title: Style Score
          anyOf:
          - type: number
          - type: 'null'
          description: The part of `score` that comes from the learned measure of style.
        text:
          title: Text
          anyOf:
          - type: string
          - type: 'null'
          description: One file's prose, which spans index.
        texts:
          title: Texts
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: The prose of pooled files.
        files:
          title: Files
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: The file of each of `texts`.
        removed:
          title: Removed
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: What was left out as not the writer's prose, after the file's name if there are several.
        skipped:
          title: Skipped
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Each file that could not be read, with the cause.
        id:
          title: Id
          anyOf:
          - maxLength: 1000
            type: string
          - type: integer
    AttributionValidation:
      title: AttributionValidation
      required:
      - method
      - known_words
      - known_accuracy
      - trials
      - reliability
      type: object
      properties:
        method:
          title: Method
          type: string
        known_words:
          title: Known Words
          type: object
          additionalProperties:
            type: integer
          description: By candidate who was compared.
        known_accuracy:
          title: Known Accuracy
          type: number
          description: On the known texts, each left out in turn.
        trials:
          title: Trials
          type: integer
          description: Questions of simulated cases, left out of a fit, that `reliability` rests on.
        reliability:
          title: Reliability
          type: array
          items:
            $ref: '#/components/schemas/Bin'
    CaseFeature:
      title: CaseFeature
      required:
      - family
      - feature
      - value
      - weight
      - contribution
      - spans
      type: object
      properties:
        family:
          title: Family
          type: string
          examples:
          - word
        feature:
          title: Feature
          type: string
          examples:
          - whilst
        value:
          title: Value
          type: number
          description: 'Averaged over segments: tf-idf for an SVM, and the count per 100 words for trees and Delta.'
          examples:
          - 0.09
        weight:
          title: Weight
          anyOf:
          - type: number
          - type: 'null'
          description: Null for trees and Delta.
          examples:
          - 2.0
        contribution:
          title: Contribution
          type: number
          description: Positive for the label, negative against it.
          examples:
          - 0.18
        spans:
          title: Spans
          type: array
          items:
            type: array
            items:
              type: integer
          description: Up to 20 `[start, end)` in code points of the text as sent. With `texts`, a third number
            is the piece's index.
          examples:
          - - - 14
              - 20
        distance:
          title: Distance
          anyOf:
          - type: number
          - type: 'null'
          description: For Delta, its share of the distance to the label.
        notes:
          title: Notes
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: For a spelling error, the suggestion at each span.
        kind:
          title: Kind
          anyOf:
          - enum:
            - style
            - topic
            type: string
          - type: 'null'
          description: '`topic` if it holds a content word or a part of one. Null only in results of release 0.1.0.'
        rates:
          anyOf:
          - $ref: '#/components/schemas/Rates'
          - type: 'null'
        lines:
          anyOf:
          - $ref: '#/components/schemas/Lines'
          - type: 'null'
        members:
          title: Members
          type: array
          items:
            type: string
          description: Of a group, those that weigh most in its direction.
      description: 'A word, a sign or a habit, with all the n-grams that come from it, or a `group` of lesser ones.


        `value` is then its number of uses in the questioned text. A verifier or recipe of the user''s lists its
        n-grams.'
    Change:
      title: Change
      required:
      - at
      - before
      - after
      type: object
      properties:
        at:
          title: At
          type: integer
          description: In code points of the text as sent. It is exact only to about half a window.
        before:
          title: Before
          type: string
        after:
          title: After
          type: string
      description: Where the closest candidate changes for long enough to suggest another hand.
    Counted:
      title: Counted
      required:
      - questioned_words
      - known_words
      - other_words
      - other_writers
      - fewest_writers
      type: object
      properties:
        questioned_words:
          title: Questioned Words
          type: integer
        known_words:
          title: Known Words
          type: integer
        other_words:
          title: Other Words
          type: integer
        other_writers:
          title: Other Writers
          type: integer
          description: The other candidates, or writers of the reference population, or 0.
        fewest_writers:
          title: Fewest Writers
          type: integer
          description: 'What fewer of them use is not kept: 5 in a bundled population, else 0.'
        uncounted:
          title: Uncounted
          type: array
          items:
            enum:
            - spelling
            - apostrophe
            - grammar
            - abbreviation
            - punctuation
            - capitals
            - emoticon
            - greeting
            - word
            type: string
          description: Kinds of habit that were removed from the others' texts, so that their use of them is not
            known.
          default: []
      description: What the rates and the habits rest on. Of very much text, a sample is read.
    Habit:
      title: Habit
      required:
      - category
      - habit
      - standard
      - found_in
      - rates
      - writers
      - lines
      type: object
      properties:
        category:
          title: Category
          enum:
          - spelling
          - apostrophe
          - grammar
          - abbreviation
          - punctuation
          - capitals
          - emoticon
          - greeting
          - word
          type: string
        habit:
          title: Habit
          type: string
          examples:
          - cant
        standard:
          title: Standard
          anyOf:
          - type: string
          - type: 'null'
          description: The likely standard form of a word.
          examples:
          - can't
        found_in:
          title: Found In
          enum:
          - both
          - questioned
          - known
          type: string
        rates:
          $ref: '#/components/schemas/Rates'
        writers:
          title: Writers
          anyOf:
          - type: integer
          - type: 'null'
          description: How many of the other writers have it. Null if they were not counted, or if it is fewer than
            `counted.fewest_writers`.
        lines:
          $ref: '#/components/schemas/Lines'
      description: Something that a reader can see in the texts. It describes them, and adds nothing to the score.
    KnownCopy:
      title: KnownCopy
      required:
      - candidate
      - index
      - share
      type: object
      properties:
        candidate:
          title: Candidate
          type: string
        index:
          title: Index
          type: integer
          description: The text's position in the candidate's list.
        share:
          title: Share
          type: number
          description: How much of the questioned text it holds.
    KnownLine:
      title: KnownLine
      required:
      - before
      - match
      - after
      - span
      - text_sha256
      type: object
      properties:
        before:
          title: Before
          type: string
        match:
          title: Match
          type: string
        after:
          title: After
          type: string
        span:
          title: Span
          type: array
          items:
            type: integer
          description: '`[start, end)` of `match` in its text. With questioned pieces, a third number is the index.'
        text_sha256:
          title: Text Sha256
          type: string
          description: Of the known text that it is in. An index would depend on their order.
    Line:
      title: Line
      required:
      - before
      - match
      - after
      - span
      type: object
      properties:
        before:
          title: Before
          type: string
        match:
          title: Match
          type: string
        after:
          title: After
          type: string
        span:
          title: Span
          type: array
          items:
            type: integer
          description: '`[start, end)` of `match` in its text. With questioned pieces, a third number is the index.'
      description: One use in its context, as it was sent.
    Lines:
      title: Lines
      required:
      - questioned
      - known
      type: object
      properties:
        questioned:
          title: Questioned
          type: array
          items:
            $ref: '#/components/schemas/Line'
        known:
          title: Known
          type: array
          items:
            $ref: '#/components/schemas/KnownLine'
      description: Up to three uses a side, spread over it.
    Rates:
      title: Rates
      required:
      - questioned
      - known
      - others
      type: object
      properties:
        questioned:
          title: Questioned
          type: number
        known:
          title: Known
          type: number
        others:
          title: Others
          anyOf:
          - type: number
          - type: 'null'
          description: Null if they were not counted, or if too few of them use it to be kept.
      description: Uses in 1,000 words.
    StyleAlone:
      title: StyleAlone
      required:
      - holds
      - topic
      - score
      type: object
      properties:
        holds:
          title: Holds
          type: boolean
          description: Whether it still points the same way.
        topic:
          title: Topic
          type: number
          description: The part of the answer's score that comes from content words.
        score:
          title: Score
          type: number
          description: The score without it.
        label:
          title: Label
          anyOf:
          - type: string
          - type: 'null'
          description: In attribution, who is then the closest candidate.
      description: The answer without the terms that come from content words. It is a check, and is not calibrated.
    Window:
      title: Window
      required:
      - span
      - label
      - probabilities
      - none_probability
      type: object
      properties:
        span:
          title: Span
          type: array
          items:
            type: integer
          description: '`[start, end)` in code points of the text as sent.'
        label:
          title: Label
          anyOf:
          - type: string
          - type: 'null'
          description: Null for none of the candidates, or if the stretch cannot be read.
        closest:
          title: Closest
          anyOf:
          - type: string
          - type: 'null'
          description: The likeliest candidate, even if `label` is null.
        probabilities:
          title: Probabilities
          type: object
          additionalProperties:
            type: number
        none_probability:
          title: None Probability
          anyOf:
          - type: number
          - type: 'null'
      description: One stretch of a questioned text, answered as if it stood alone.
    AttributeRequest:
      title: AttributeRequest
      required:
      - candidates
      - documents
      type: object
      properties:
        candidates:
          title: Candidates
          type: object
          additionalProperties:
            type: array
            items:
              anyOf:
              - type: string
              - $ref: '#/components/schemas/KnownText'
          description: By name, each candidate's known texts.
        documents:
          title: Documents
          type: array
          items:
            $ref: '#/components/schemas/Document'
          description: An invalid document gets an `error` in its place, and does not fail the others.
        open_set:
          title: Open Set
          anyOf:
          - type: boolean
          - type: 'null'
          description: False assumes that one of the candidates wrote each document.
          default: true
        recipe:
          title: Recipe
          anyOf:
          - type: object
            additionalProperties: true
          - type: 'null'
          description: Any keys of the `Recipe` schema but `target` and `task`.
        window_words:
          title: Window Words
          anyOf:
          - maximum: 10000000
            minimum: 50.0
            type: integer
          - type: 'null'
          description: Also answer for each stretch of this many words.
        top_features:
          title: Top Features
          anyOf:
          - maximum: 1000
            minimum: 0.0
            type: integer
          - type: 'null'
          description: How many to list. 0 skips the explanation.
          default: 10
        evidence:
          title: Evidence
          anyOf:
          - enum:
            - record
            - report
            - case
            type: string
          - type: 'null'
          description: 'In place of the plain answer: a JSON `record`, an HTML `report` or a CASE/UCO bundle (`case`).'
      additionalProperties: false
      examples:
      - candidates:
          Ash:
          - I walked down to the harbour today, and it drizzled the whole way. My dad's brought far too many biscuits
            again, so we fed them to the gulls whilst the ferry came in. It's rather lovely down there, and I don't
            really mind the wet. Anyway, I'm off to bed now, as I've got to catch the first bus tomorrow.
          - I took the car in for its service today, and it's cost the earth. Apparently there are far too many
            things wrong, so I sat with a cup of tea whilst they wrote them all down. It's been rather a long day,
            and I haven't had any lunch. Oh well, my sister's coming to fetch me, and I'm sure she'll have a good
            laugh.
          Birch:
          - Okay so the game last night? Totally insane! You're not gonna believe it, but we were down by twenty
            at the half and still won. I'm telling you, that new guy is awesome. Anyway, I've gotta run, there's
            a ton of stuff to do before work. Call me when you're up and we'll figure out the weekend, okay?
          - Hey, so I finally tried that taco place! You're gonna love it, seriously. The line's crazy long, but
            the food is totally worth it. I'm thinking we go Friday? Anyway, I've gotta pick up some stuff from
            the store first. Text me if you're in and I'll save you a spot, okay? It's gonna be awesome!
        documents:
        - id: letter-1
          text: We took the train up to Leeds on Saturday, and it rained the whole way. My mum had packed far too
            many sandwiches, so we shared them with the couple opposite whilst the guard apologised for the delay.
    Document:
      title: Document
      required:
      - id
      type: object
      properties:
        text:
          title: Text
          anyOf:
          - type: string
          - type: 'null'
          description: Send this or `texts`.
        texts:
          title: Texts
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Many short pieces by one writer, in any order.
        id:
          title: Id
          anyOf:
          - maxLength: 1000
            type: string
          - type: integer
          examples:
          - letter-1
      additionalProperties: false
    KnownText:
      title: KnownText
      required:
      - text
      type: object
      properties:
        text:
          title: Text
          type: string
        group:
          title: Group
          anyOf:
          - maxLength: 1000
            minLength: 1
            type: string
          - type: 'null'
          description: Texts of one group, such as a thread or a work, are related.
      additionalProperties: false
    VerifyResponse:
      title: VerifyResponse
      required:
      - status
      - propositions
      - population
      - known_words
      - questioned_words
      - validation
      - model
      type: object
      properties:
        status:
          title: Status
          enum:
          - ok
          - abstained
          type: string
        reason:
          title: Reason
          anyOf:
          - enum:
            - too_short
            - unsupported_language
            - no_model
            - unknown_author
            - other_nationality
            - out_of_domain
            - several_writers
            type: string
          - type: 'null'
        detail:
          title: Detail
          anyOf:
          - type: string
          - type: 'null'
          description: Why it abstained, and what to do.
        cause:
          title: Cause
          anyOf:
          - enum:
            - not_prose
            - no_population
            type: string
          - type: 'null'
          description: 'For `out_of_domain`: a side is not prose, or no population is of the texts'' genre.'
        side:
          title: Side
          anyOf:
          - enum:
            - known
            - questioned
            type: string
          - type: 'null'
          description: The side that it abstained for, if it was one alone.
        log10_lr:
          title: Log10 Lr
          anyOf:
          - type: number
          - type: 'null'
          description: Positive for one writer, negative for two.
        verbal:
          title: Verbal
          anyOf:
          - type: string
          - type: 'null'
          examples:
          - moderate support for the same writer
        bounded:
          title: Bounded
          type: boolean
          description: Whether `score` lay beyond what the validation supports.
          default: false
        propositions:
          $ref: '#/components/schemas/Propositions'
        population:
          title: Population
          type: string
          description: The writers that the texts were compared with.
        known_words:
          title: Known Words
          type: integer
          description: Words counted, with a repeated passage counted once.
        questioned_words:
          title: Questioned Words
          type: integer
          description: The same, less any passage that is also in the known texts.
        score:
          title: Score
          anyOf:
          - type: number
          - type: 'null'
          description: '`log10_lr` before it was bounded.'
        base:
          title: Base
          anyOf:
          - type: number
          - type: 'null'
          description: The calibration's constant, for these amounts of text.
        rest:
          title: Rest
          anyOf:
          - type: number
          - type: 'null'
          description: The sum of the contributions that are not listed.
        methods:
          title: Methods
          type: array
          items:
            $ref: '#/components/schemas/MethodShare'
          default: []
        features:
          title: Features
          type: array
          items:
            $ref: '#/components/schemas/CaseFeature'
          description: The strongest for and against one writer. Spans are in the questioned text.
          default: []
        passages:
          title: Passages
          type: array
          items:
            $ref: '#/components/schemas/WeighedPassage'
          description: The strongest for and against, strongest first.
          default: []
        copied:
          title: Copied
          type: array
          items:
            type: array
            items:
              type: integer
          description: Spans of the questioned text that are also in the known texts, and were left out.
          default: []
        warnings:
          title: Warnings
          type: array
          items:
            type: string
          default: []
        validation:
          $ref: '#/components/schemas/VerifierValidation'
        model:
          $ref: '#/components/schemas/ModelId'
        habits:
          title: Habits
          type: array
          items:
            $ref: '#/components/schemas/Habit'
          description: Shared ones, then differing ones, the most telling first.
          default: []
        counted:
          anyOf:
          - $ref: '#/components/schemas/Counted'
          - type: 'null'
        style_alone:
          anyOf:
          - $ref: '#/components/schemas/StyleAlone'
          - type: 'null'
        text:
          title: Text
          anyOf:
          - type: string
          - type: 'null'
          description: One file's prose, which spans index.
        texts:
          title: Texts
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: The prose of pooled files.
        files:
          title: Files
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: The file of each of `texts`.
        removed:
          title: Removed
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: What was left out as not the writer's prose, after the file's name if there are several.
        skipped:
          title: Skipped
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Each file that could not be read, with the cause.
    AmountScores:
      title: AmountScores
      required:
      - cllr
      - cllr_min
      - equal_error_rate
      - auc
      - same_author_trials
      - different_author_trials
      - known_words
      - questioned_words
      type: object
      properties:
        cllr:
          title: Cllr
          type: number
          description: The cost of the ratios. 0 is perfect, and 1 is as good as silence.
        cllr_min:
          title: Cllr Min
          type: number
          description: The cost after the best recalibration, in hindsight.
        equal_error_rate:
          title: Equal Error Rate
          type: number
        auc:
          title: Auc
          type: number
        same_author_trials:
          title: Same Author Trials
          type: integer
        different_author_trials:
          title: Different Author Trials
          type: integer
        known_words:
          title: Known Words
          type: array
          items:
            type: integer
        questioned_words:
          title: Questioned Words
          type: array
          items:
            type: integer
      description: Trials with amounts of text in these ranges, each `[least, most]`.
    MethodShare:
      title: MethodShare
      required:
      - method
      - description
      - value
      - weight
      - contribution
      type: object
      properties:
        method:
          title: Method
          enum:
          - similarity
          - style
          - impostors
          - lambdag
          type: string
        description:
          title: Description
          type: string
        value:
          title: Value
          type: number
          description: The method's own score, which is no likelihood ratio.
        weight:
          title: Weight
          type: number
          description: Its calibrated weight, for these amounts of text.
        contribution:
          title: Contribution
          type: number
          description: '`value` times `weight`.'
      description: '`base` + the methods'' contributions = `score`.'
    Propositions:
      title: Propositions
      required:
      - same
      - different
      type: object
      properties:
        same:
          title: Same
          type: string
        different:
          title: Different
          type: string
      description: The ratio is how much more probable the evidence is under `same` than under `different`.
    TippettPoint:
      title: TippettPoint
      required:
      - log10_lr
      - same
      - different
      type: object
      properties:
        log10_lr:
          title: Log10 Lr
          type: number
        same:
          title: Same
          type: number
          description: Of same-author trials.
        different:
          title: Different
          type: number
          description: Of different-author trials.
      description: The shares of trials whose ratio was at least this large.
    VerifierValidation:
      title: VerifierValidation
      required:
      - cllr
      - cllr_min
      - equal_error_rate
      - auc
      - same_author_trials
      - different_author_trials
      - method
      - authors
      - answered
      - log10_lr_bound
      - tippett
      type: object
      properties:
        cllr:
          title: Cllr
          type: number
          description: The cost of the ratios. 0 is perfect, and 1 is as good as silence.
        cllr_min:
          title: Cllr Min
          type: number
          description: The cost after the best recalibration, in hindsight.
        equal_error_rate:
          title: Equal Error Rate
          type: number
        auc:
          title: Auc
          type: number
        same_author_trials:
          title: Same Author Trials
          type: integer
        different_author_trials:
          title: Different Author Trials
          type: integer
        method:
          title: Method
          type: string
        authors:
          title: Authors
          type: integer
          description: How many writers the trials rest on.
        answered:
          title: Answered
          type: number
          description: The share of trials that were not declined as unlike the population.
        log10_lr_bound:
          title: Log10 Lr Bound
          type: number
          description: 'No ratio beyond this, either way, is given: the trials support no more.'
        tippett:
          title: Tippett
          type: array
          items:
            $ref: '#/components/schemas/TippettPoint'
          description: In rising order of the ratio.
        by_amount:
          title: By Amount
          type: array
          items:
            $ref: '#/components/schemas/AmountScores'
          default: []
    WeighedPassage:
      title: WeighedPassage
      required:
      - span
      - contribution
      type: object
      properties:
        span:
          title: Span
          type: array
          items:
            type: integer
          description: '`[start, end)` in code points of the text as sent. With pieces, a third number is the index.'
          examples:
          - - 0
            - 64
        contribution:
          title: Contribution
          type: number
          description: 'Its share of `score`: positive for one writer, negative for two.'
      description: A sentence of the questioned text.
    VerifyRequest:
      title: VerifyRequest
      required:
      - known
      type: object
      properties:
        known:
          title: Known
          minItems: 1
          type: array
          items:
            type: string
          description: Texts by one writer.
        questioned:
          title: Questioned
          anyOf:
          - type: string
          - type: 'null'
          description: Send this or `texts`.
        texts:
          title: Texts
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Many short questioned pieces by one writer, in any order.
        reference:
          title: Reference
          anyOf:
          - type: object
            additionalProperties:
              minItems: 1
              type: array
              items:
                anyOf:
                - type: string
                - $ref: '#/components/schemas/KnownText'
          - type: 'null'
          description: By name, texts of five or more other writers like the suspect. The ratio is against them.
        model:
          title: Model
          anyOf:
          - type: string
          - type: 'null'
          description: 'A verifier: `name`, `name@alias` or `name@version`. By default, that of the text''s language.'
        top_features:
          title: Top Features
          anyOf:
          - maximum: 1000
            minimum: 0.0
            type: integer
          - type: 'null'
          description: How many to list. 0 skips the explanation.
          default: 10
        evidence:
          title: Evidence
          anyOf:
          - enum:
            - record
            - report
            - case
            type: string
          - type: 'null'
          description: 'In place of the plain answer: a JSON `record`, an HTML `report` or a CASE/UCO bundle (`case`).'
        name:
          title: Name
          anyOf:
          - maxLength: 1000
            type: string
          - type: 'null'
          description: What evidence calls `questioned` or `texts`, such as their account's name.
        known_writer:
          title: Known Writer
          anyOf:
          - maxLength: 1000
            type: string
          - type: 'null'
          description: What evidence calls the writer of `known`.
      additionalProperties: false
      examples:
      - known:
        - Okay so the game last night? Totally insane! You're not gonna believe it, but we were down by twenty at
          the half and still won. I'm telling you, that new guy is awesome. Anyway, I've gotta run, there's a ton
          of stuff to do before work. Call me when you're up and we'll figure out the weekend, okay?
        - Hey, so I finally tried that taco place! You're gonna love it, seriously. The line's crazy long, but the
          food is totally worth it. I'm thinking we go Friday? Anyway, I've gotta pick up some stuff from the store
          first. Text me if you're in and I'll save you a spot, okay? It's gonna be awesome!
        questioned: Okay so I totally forgot about the party! You're gonna kill me, seriously. I was at the gym
          and my phone died, and then there was a ton of traffic. Anyway, I've gotta go, but call me tonight, okay?
          It's gonna be crazy!
    LinkResponse:
      title: LinkResponse
      required:
      - pairs
      - groups
      - compared
      - left_out
      - language
      - population
      - warnings
      - validation
      - model
      type: object
      properties:
        pairs:
          title: Pairs
          type: array
          items:
            $ref: '#/components/schemas/LinkedPair'
          description: Best first. Every compared account's best pair is among them.
        groups:
          title: Groups
          type: array
          items:
            type: array
            items:
              type: string
          description: Accounts that are probably one writer, two or more in each.
        compared:
          title: Compared
          type: integer
          description: How many accounts were compared.
        left_out:
          title: Left Out
          type: object
          additionalProperties:
            type: string
          description: By account, why it was not compared.
        language:
          title: Language
          type: string
          description: That of most accounts. ISO 639.
        population:
          title: Population
          type: string
          description: The writers that the ratios are against.
        warnings:
          title: Warnings
          type: array
          items:
            type: string
        validation:
          $ref: '#/components/schemas/VerifierValidation'
        model:
          $ref: '#/components/schemas/ModelId'
        removed:
          title: Removed
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: 'With files: what was left out of each.'
        skipped:
          title: Skipped
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Each file that could not be read, and why.
    LinkedPair:
      title: LinkedPair
      required:
      - accounts
      - log10_lr
      - verbal
      - probability
      type: object
      properties:
        accounts:
          title: Accounts
          type: array
          items:
            type: string
          description: Two names, in alphabetical order.
          examples:
          - - ash
            - birch_2
        log10_lr:
          title: Log10 Lr
          type: number
          description: Positive for one writer, negative for two.
        verbal:
          title: Verbal
          type: string
          examples:
          - moderate support for the same writer
        probability:
          title: Probability
          type: number
          description: That they are one writer, allowing for how many pairs were tried.
    LinkRequest:
      title: LinkRequest
      required:
      - accounts
      type: object
      properties:
        accounts:
          title: Accounts
          type: object
          additionalProperties:
            type: array
            items:
              anyOf:
              - type: string
              - $ref: '#/components/schemas/KnownText'
          description: By name, each account's texts.
      additionalProperties: false
      examples:
      - accounts:
          ash:
          - I walked down to the harbour today, and it drizzled the whole way. My dad's brought far too many biscuits
            again, so we fed them to the gulls whilst the ferry came in. It's rather lovely down there, and I don't
            really mind the wet. Anyway, I'm off to bed now, as I've got to catch the first bus tomorrow.
          birch:
          - Okay so the game last night? Totally insane! You're not gonna believe it, but we were down by twenty
            at the half and still won. I'm telling you, that new guy is awesome. Anyway, I've gotta run, there's
            a ton of stuff to do before work. Call me when you're up and we'll figure out the weekend, okay?
          - Hey, so I finally tried that taco place! You're gonna love it, seriously. The line's crazy long, but
            the food is totally worth it. I'm thinking we go Friday? Anyway, I've gotta pick up some stuff from
            the store first. Text me if you're in and I'll save you a spot, okay? It's gonna be awesome!
          cedar:
          - I took the car in for its service today, and it's cost the earth. Apparently there are far too many
            things wrong, so I sat with a cup of tea whilst they wrote them all down. It's been rather a long day,
            and I haven't had any lunch. Oh well, my sister's coming to fetch me, and I'm sure she'll have a good
            laugh.
    FeaturesResponse:
      title: FeaturesResponse
      required:
      - language
      - features
      - omitted
      type: object
      properties:
        language:
          title: Language
          type: string
          description: ISO 639, as stated or detected.
          examples:
          - en
        features:
          title: Features
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              type: number
          description: By family and name. Counts come largest first, and measures in a fixed order.
          examples:
          - errors:
              British spelling: 1
            function:
              the: 4
              we: 2
        omitted:
          title: Omitted
          type: object
          additionalProperties:
            type: integer
          description: For each family that `top` cut, how many features it left out.
        text:
          title: Text
          anyOf:
          - type: string
          - type: 'null'
          description: One file's prose, which spans index.
        texts:
          title: Texts
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: The prose of pooled files.
        files:
          title: Files
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: The file of each of `texts`.
        removed:
          title: Removed
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: What was left out as not the writer's prose, after the file's name if there are several.
        skipped:
          title: Skipped
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Each file that could not be read, with the cause.
    FeaturesRequest:
      title: FeaturesRequest
      required:
      - families
      type: object
      properties:
        text:
          title: Text
          anyOf:
          - type: string
          - type: 'null'
          description: Send this or `texts`.
        texts:
          title: Texts
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Many short pieces by one writer, in any order.
        families:
          title: Families
          minItems: 1
          type: array
          items:
            enum:
            - word
            - char
            - frequent
            - function
            - content
            - pos
            - distorted
            - errors
            - stylometric
            - stylometric_raw
            - stems
            - variety
            type: string
        language:
          title: Language
          anyOf:
          - pattern: ^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,5}$
            type: string
          - type: 'null'
          description: '`en-GB` is `en`. Detected by default.'
          examples:
          - en
        form:
          title: Form
          anyOf:
          - enum:
            - normal
            - literary
            - layout
            - body
            - raw
            type: string
          - type: 'null'
          description: By default `raw` for the stylometric families, else `normal`.
        mask_names:
          title: Mask Names
          anyOf:
          - type: boolean
          - type: 'null'
          description: Replace capitalised names with `Ⓝ` first.
          default: false
        top:
          title: Top
          anyOf:
          - minimum: 1.0
            type: integer
          - type: 'null'
          description: Keep this many of a family's largest counts. Measures are never cut.
          default: 10000
      additionalProperties: false
      examples:
      - families:
        - function
        - errors
        text: We took the train up to Leeds on Saturday, and it rained the whole way. My mum had packed far too
          many sandwiches, so we shared them with the couple opposite whilst the guard apologised for the delay.
    CharacteristicResponse:
      title: CharacteristicResponse
      required:
      - method
      - target_segments
      - reference_segments
      - features_compared
      - features
      type: object
      properties:
        method:
          title: Method
          enum:
          - rd
          - zeta
          - iota
          - cov
          - keyness
          type: string
        target_segments:
          title: Target Segments
          type: integer
          description: Texts or segments compared. A text with no words is left out.
        reference_segments:
          title: Reference Segments
          type: integer
        features_compared:
          title: Features Compared
          type: integer
          description: Words left by `max_features` and `min_document_share`.
        features:
          title: Features
          type: array
          items:
            $ref: '#/components/schemas/CharacteristicFeature'
          description: Best first. Of equal scores, the commoner word first.
        text:
          title: Text
          anyOf:
          - type: string
          - type: 'null'
          description: One file's prose, which spans index.
        texts:
          title: Texts
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: The prose of pooled files.
        files:
          title: Files
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: The file of each of `texts`.
        removed:
          title: Removed
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: What was left out as not the writer's prose, after the file's name if there are several.
        skipped:
          title: Skipped
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Each file that could not be read, with the cause.
    CharacteristicFeature:
      title: CharacteristicFeature
      required:
      - feature
      - score
      - direction
      - target_rate
      - reference_rate
      - target_share
      - reference_share
      type: object
      properties:
        feature:
          title: Feature
          type: string
          examples:
          - upon
        score:
          title: Score
          type: number
          description: 'Higher is more characteristic. For Zeta, its size: `direction` is its sign.'
        direction:
          title: Direction
          enum:
          - preferred
          - avoided
          type: string
          description: '`avoided` if the target has the lower rate or, for Zeta and Iota, the lower share.'
        target_rate:
          title: Target Rate
          type: number
          description: Uses in 100 words, averaged over the target's texts or segments. Keyness pools them instead.
        reference_rate:
          title: Reference Rate
          type: number
        target_share:
          title: Target Share
          type: number
          description: The share of the target's texts or segments that hold the word.
        reference_share:
          title: Reference Share
          type: number
        representativeness:
          title: Representativeness
          anyOf:
          - type: number
          - type: 'null'
          description: 'RD only: how evenly the target uses it.'
        distinctiveness:
          title: Distinctiveness
          anyOf:
          - type: number
          - type: 'null'
          description: 'RD only: how far the reference is from that.'
    CharacteristicRequest:
      title: CharacteristicRequest
      required:
      - target
      - reference
      type: object
      properties:
        target:
          title: Target
          minItems: 1
          type: array
          items:
            type: string
          description: The texts to describe. RD needs two, or `segment_words`.
        reference:
          title: Reference
          minItems: 1
          type: array
          items:
            type: string
          description: The texts to compare them with.
        method:
          title: Method
          anyOf:
          - enum:
            - rd
            - zeta
            - iota
            - cov
            - keyness
            type: string
          - type: 'null'
          default: rd
        top:
          title: Top
          anyOf:
          - maximum: 100000
            minimum: 1.0
            type: integer
          - type: 'null'
          description: How many words to list.
          default: 50
        each_direction:
          title: Each Direction
          anyOf:
          - type: boolean
          - type: 'null'
          description: List `top` preferred words and `top` avoided ones.
          default: false
        phrase_words:
          title: Phrase Words
          anyOf:
          - maximum: 5
            minimum: 1.0
            type: integer
          - type: 'null'
          description: Compare phrases of this many words.
          default: 1
        segment_words:
          title: Segment Words
          anyOf:
          - minimum: 1.0
            type: integer
          - type: 'null'
          description: Cut each text into equal segments of about this many words. By default Zeta and Iota take
            2,000, and the others take texts whole.
        mask_names:
          title: Mask Names
          anyOf:
          - type: boolean
          - type: 'null'
          description: Leave out words that are capitalised inside a sentence.
          default: false
        max_features:
          title: Max Features
          anyOf:
          - minimum: 1.0
            type: integer
          - type: 'null'
          description: Compare only this many of the most frequent words. By default 5,000 for RD, else all.
        min_document_share:
          title: Min Document Share
          anyOf:
          - maximum: 1
            minimum: 0.0
            type: number
          - type: 'null'
          description: Drop words in less than this share of the texts or segments. By default 2/3 for RD, 0.98
            for CoV, and 0 for the others.
      additionalProperties: false
      examples:
      - reference:
        - He left the letter on the table, and the door was open.
        - She read the letter on the stairs, but the house was silent.
        target:
        - He sat upon the step and looked upon the street, and it was very cold.
        - She leant upon the gate and thought upon the matter, and was very still.
        top: 3
    ClusterResponse:
      title: ClusterResponse
      required:
      - title
      - warnings
      - documents
      - features
      - distances
      - newick
      - branches
      - coordinates
      - pca
      - edges
      type: object
      properties:
        title:
          title: Title
          type: string
        warnings:
          title: Warnings
          type: array
          items:
            type: string
        documents:
          title: Documents
          type: array
          items:
            $ref: '#/components/schemas/ClusteredDocument'
          description: The rows, in the order of the documents.
        features:
          title: Features
          type: array
          items:
            type: string
          description: The words or n-grams compared, commonest first.
        distances:
          title: Distances
          type: array
          items:
            type: array
            items:
              type: number
          description: A square table of the rows. A consensus gives its largest size's, at its lowest culling.
        newick:
          title: Newick
          type: string
          description: The tree, whose leaves are ids. A consensus has each branch's support as a label.
        branches:
          title: Branches
          type: array
          items:
            $ref: '#/components/schemas/ConsensusBranch'
          description: The groups of a consensus tree. Otherwise it is empty.
        coordinates:
          title: Coordinates
          type: array
          items:
            type: array
            items:
              type: number
          description: A point for each row, by classical multidimensional scaling.
        pca:
          $ref: '#/components/schemas/PrincipalComponents'
        edges:
          title: Edges
          type: array
          items:
            $ref: '#/components/schemas/NetworkEdge'
          description: The undirected network of nearest neighbours.
        plots:
          anyOf:
          - $ref: '#/components/schemas/ClusterPlots'
          - type: 'null'
          description: Only if the request sets `files`.
        files:
          title: Files
          anyOf:
          - type: object
            additionalProperties:
              type: string
          - type: 'null'
          description: The text of `tree.nwk`, `frequencies.csv`, `distances.csv` and `edges.csv`, if `files` is
            set.
        removed:
          title: Removed
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: What was left out as not the writer's prose, after the file's name if there are several.
        skipped:
          title: Skipped
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Each file that could not be read, with the cause.
    ClusterPlots:
      title: ClusterPlots
      required:
      - tree
      - pca
      - loadings
      - mds
      - network
      type: object
      properties:
        tree:
          title: Tree
          type: string
        pca:
          title: Pca
          type: string
        loadings:
          title: Loadings
          type: string
        mds:
          title: Mds
          type: string
        network:
          title: Network
          type: string
      description: Each is an SVG document.
    ClusteredDocument:
      title: ClusteredDocument
      required:
      - id
      - author
      - words
      - nearest
      - nearest_distance
      type: object
      properties:
        id:
          title: Id
          type: string
        author:
          title: Author
          anyOf:
          - type: string
          - type: 'null'
        words:
          title: Words
          type: integer
        nearest:
          title: Nearest
          type: string
          description: The id of the closest other row.
        nearest_distance:
          title: Nearest Distance
          type: number
    ConsensusBranch:
      title: ConsensusBranch
      required:
      - documents
      - support
      type: object
      properties:
        documents:
          title: Documents
          type: array
          items:
            type: string
        support:
          title: Support
          type: number
          description: The share of the trees that have this group.
    NetworkEdge:
      title: NetworkEdge
      required:
      - source
      - target
      - weight
      type: object
      properties:
        source:
          title: Source
          type: string
        target:
          title: Target
          type: string
        weight:
          title: Weight
          type: number
          description: Each end adds 3, 2 or 1 if the other is among its three nearest, in each tree.
    PrincipalComponents:
      title: PrincipalComponents
      required:
      - coordinates
      - explained
      - loadings
      type: object
      properties:
        coordinates:
          title: Coordinates
          type: array
          items:
            type: array
            items:
              type: number
          description: Each row's scores on the first two components.
        explained:
          title: Explained
          type: array
          items:
            type: number
          description: The share of the variance that each component explains.
        loadings:
          title: Loadings
          type: array
          items:
            type: array
            items:
              type: number
          description: Each feature's weights in them, in the order of `features`.
    ClusterRequest:
      title: ClusterRequest
      required:
      - documents
      type: object
      properties:
        distance:
          title: Distance
          anyOf:
          - enum:
            - manhattan
            - delta
            - eder
            - cosine
            type: string
          - type: 'null'
          description: '`delta` is Burrows'', and `eder` and `cosine` are Deltas too.'
          default: manhattan
        linkage:
          title: Linkage
          anyOf:
          - enum:
            - complete
            - ward
            - average
            type: string
          - type: 'null'
          default: complete
        most_frequent:
          title: Most Frequent
          anyOf:
          - maximum: 1000000000
            minimum: 1.0
            type: integer
          - maxItems: 50
            minItems: 1
            type: array
            items:
              maximum: 1000000000
              minimum: 1.0
              type: integer
          - type: 'null'
          description: How many features to compare, by default 800. A list asks for a consensus.
        consensus_strength:
          title: Consensus Strength
          anyOf:
          - maximum: 1
            minimum: 0.5
            type: number
          - type: 'null'
          description: The least support of a consensus's branch.
          default: 0.5
        words:
          title: Words
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Compare these features instead of the most frequent.
        unit:
          title: Unit
          anyOf:
          - enum:
            - words
            - characters
            type: string
          - type: 'null'
          default: words
        ngram:
          title: Ngram
          anyOf:
          - maximum: 5
            minimum: 1.0
            type: integer
          - type: 'null'
          description: How many units in a row make a feature.
          default: 1
        culling:
          title: Culling
          anyOf:
          - anyOf:
            - maximum: 100
              minimum: 0.0
              type: number
            - maxItems: 50
              minItems: 1
              type: array
              items:
                maximum: 100
                minimum: 0.0
                type: number
          - type: 'null'
          description: Keep the features that this percentage of the rows hold. A list asks for a consensus.
          default: 0
        remove_pronouns:
          title: Remove Pronouns
          anyOf:
          - type: boolean
          - type: 'null'
          description: Leave out personal pronouns, and word n-grams that hold one.
          default: false
        language:
          title: Language
          anyOf:
          - pattern: ^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,5}$
            type: string
          - type: 'null'
          description: Whose pronouns to remove. By default it is detected.
        mask_names:
          title: Mask Names
          anyOf:
          - type: boolean
          - type: 'null'
          description: Leave out words that are capitalised inside a sentence.
          default: false
        sample_words:
          title: Sample Words
          anyOf:
          - maximum: 1000000000
            minimum: 1.0
            type: integer
          - type: 'null'
          description: Cut each text into samples of exactly this many words.
        random_samples:
          title: Random Samples
          anyOf:
          - maximum: 1000000000
            minimum: 1.0
            type: integer
          - type: 'null'
          description: Draw this many samples a text at random instead.
        pool:
          title: Pool
          anyOf:
          - type: boolean
          - type: 'null'
          description: Join each author's texts into one, before any sampling.
          default: false
        files:
          title: Files
          anyOf:
          - type: boolean
          - type: 'null'
          description: Also return the plots, and the tree and the tables as files.
          default: false
        documents:
          title: Documents
          maxItems: 100000
          minItems: 1
          type: array
          items:
            $ref: '#/components/schemas/ClusterDocument'
          description: They must make from 2 to 1,000 rows, after pooling and sampling.
      additionalProperties: false
      examples:
      - distance: delta
        documents:
        - author: Ash
          id: step
          text: He sat upon the step and looked upon the street, and it was cold.
        - author: Ash
          id: gate
          text: She leant upon the gate and thought upon the matter, and was still.
        - author: Birch
          id: letter
          text: He left the letter on the table, but the door was open.
        most_frequent: 5
    ClusterDocument:
      title: ClusterDocument
      required:
      - text
      type: object
      properties:
        text:
          title: Text
          type: string
        id:
          title: Id
          anyOf:
          - maxLength: 1000
            type: string
          - type: integer
          - type: 'null'
          description: By default its place, from 1.
        author:
          title: Author
          anyOf:
          - maxLength: 1000
            type: string
          - type: 'null'
          description: Colours the plots, and says what `pool` joins.
      additionalProperties: false
    ModelList:
      title: ModelList
      required:
      - models
      type: object
      properties:
        models:
          title: Models
          type: array
          items:
            $ref: '#/components/schemas/ModelSummary'
          description: The default version of each name, or else its newest.
        damaged:
          title: Damaged
          type: array
          items:
            $ref: '#/components/schemas/DamagedVersion'
          description: Versions whose manifest is missing or damaged.
          default: []
    DamagedVersion:
      title: DamagedVersion
      required:
      - name
      - version
      - detail
      type: object
      properties:
        name:
          title: Name
          type: string
          examples:
          - nationality-en-modern-svm
        version:
          title: Version
          type: string
          examples:
          - 3f9c2a71b0de
        detail:
          title: Detail
          type: string
    ModelSummary:
      title: ModelSummary
      required:
      - name
      - version
      - task
      - target
      - languages
      - labels
      - open_set
      - bundled
      - is_default
      - aliases
      - versions
      type: object
      properties:
        name:
          title: Name
          type: string
          examples:
          - nationality-en-modern-svm
        version:
          title: Version
          type: string
          examples:
          - 3f9c2a71b0de
        task:
          title: Task
          enum:
          - classification
          - verification
          type: string
        target:
          title: Target
          type: string
          examples:
          - nationality
        languages:
          title: Languages
          type: array
          items:
            type: string
        labels:
          title: Labels
          type: array
          items:
            type: string
        open_set:
          title: Open Set
          type: boolean
          description: Whether it can answer that the writer is none of its labels.
        bundled:
          title: Bundled
          type: boolean
        accuracy:
          title: Accuracy
          anyOf:
          - type: number
          - type: 'null'
          description: Out of fold, on whole texts. Null for a verifier.
        balanced_accuracy:
          title: Balanced Accuracy
          anyOf:
          - type: number
          - type: 'null'
        majority_baseline:
          title: Majority Baseline
          anyOf:
          - type: number
          - type: 'null'
        cllr:
          title: Cllr
          anyOf:
          - type: number
          - type: 'null'
          description: A verifier's cost on new authors. 1 is as good as silence.
        is_default:
          title: Is Default
          type: boolean
          description: Whether the bare name means this version. If not, ask for `name@version`.
        aliases:
          title: Aliases
          type: object
          additionalProperties:
            type: string
          description: Each alias of the name, with its version.
        versions:
          title: Versions
          type: array
          items:
            $ref: '#/components/schemas/StoredVersion'
          description: Every version of the name, newest first.
    StoredVersion:
      title: StoredVersion
      required:
      - version
      - saved_at
      - aliases
      type: object
      properties:
        version:
          title: Version
          type: string
          examples:
          - 3f9c2a71b0de
        saved_at:
          title: Saved At
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          description: When it was trained. Bundled models may not say.
        aliases:
          title: Aliases
          type: array
          items:
            type: string
          examples:
          - - default
        accuracy:
          title: Accuracy
          anyOf:
          - type: number
          - type: 'null'
        majority_baseline:
          title: Majority Baseline
          anyOf:
          - type: number
          - type: 'null'
        cllr:
          title: Cllr
          anyOf:
          - type: number
          - type: 'null'
    ModelCard:
      title: ModelCard
      required:
      - name
      - version
      - task
      - target
      - languages
      - labels
      - open_set
      - bundled
      - is_default
      - aliases
      - versions
      - data
      - validation
      - limits
      - features_used
      - priors
      - min_words
      - recipe
      - siblings
      type: object
      properties:
        name:
          title: Name
          type: string
          examples:
          - nationality-en-modern-svm
        version:
          title: Version
          type: string
          examples:
          - 3f9c2a71b0de
        task:
          title: Task
          enum:
          - classification
          - verification
          type: string
        target:
          title: Target
          type: string
          examples:
          - nationality
        languages:
          title: Languages
          type: array
          items:
            type: string
        labels:
          title: Labels
          type: array
          items:
            type: string
        open_set:
          title: Open Set
          type: boolean
          description: Whether it can answer that the writer is none of its labels.
        bundled:
          title: Bundled
          type: boolean
        accuracy:
          title: Accuracy
          anyOf:
          - type: number
          - type: 'null'
          description: Out of fold, on whole texts. Null for a verifier.
        balanced_accuracy:
          title: Balanced Accuracy
          anyOf:
          - type: number
          - type: 'null'
        majority_baseline:
          title: Majority Baseline
          anyOf:
          - type: number
          - type: 'null'
        cllr:
          title: Cllr
          anyOf:
          - type: number
          - type: 'null'
          description: A verifier's cost on new authors. 1 is as good as silence.
        is_default:
          title: Is Default
          type: boolean
          description: Whether the bare name means this version. If not, ask for `name@version`.
        aliases:
          title: Aliases
          type: object
          additionalProperties:
            type: string
          description: Each alias of the name, with its version.
        versions:
          title: Versions
          type: array
          items:
            $ref: '#/components/schemas/StoredVersion'
          description: Every version of the name, newest first.
        data:
          title: Data
          type: array
          items:
            $ref: '#/components/schemas/Source'
        population:
          title: Population
          anyOf:
          - type: string
          - type: 'null'
          description: The writers that a verifier's ratios hold for.
        validation:
          title: Validation
          anyOf:
          - $ref: '#/components/schemas/Validation'
          - $ref: '#/components/schemas/VerifierValidation'
          description: The first for a classifier.
        limits:
          title: Limits
          type: array
          items:
            type: string
        features_used:
          title: Features Used
          anyOf:
          - type: integer
          - type: 'null'
        top_features:
          title: Top Features
          type: object
          additionalProperties:
            type: array
            items:
              $ref: '#/components/schemas/TopFeature'
          description: The strongest features for each label.
          default: {}
        priors:
          title: Priors
          type: object
          additionalProperties:
            type: number
          description: The label shares that the probabilities assume.
        min_words:
          title: Min Words
          type: integer
        recipe:
          $ref: '#/components/schemas/Recipe'
        siblings:
          title: Siblings
          type: array
          items:
            $ref: '#/components/schemas/ModelSummary'
          description: The bundled models for the same task by other methods.
    AcrossGenres:
      title: AcrossGenres
      type: object
      properties:
        declined:
          title: Declined
          type: array
          items:
            type: string
          description: Genres whose texts do not show the label. The model abstains on them.
          default: []
        without_names:
          title: Without Names
          type: boolean
          description: Leave out words that are mostly proper names.
          default: false
        own_learners:
          title: Own Learners
          type: object
          additionalProperties:
            $ref: '#/components/schemas/LearnerSpec'
          description: Genres that get a model of their own, which learns from them alone and does read names.
          default: {}
      additionalProperties: false
      description: Learn from the values of the corpus's `genre` key alike, and calibrate for each and for a new
        one.
    Breakdown:
      title: Breakdown
      required:
      - beats_baseline
      - confusion
      - reliability
      type: object
      properties:
        beats_baseline:
          title: Beats Baseline
          type: boolean
          description: Whether it is more accurate than the baseline, beyond chance.
        confusion:
          title: Confusion
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              type: integer
          description: Texts by true label, then by answer.
        reliability:
          title: Reliability
          type: array
          items:
            $ref: '#/components/schemas/Bin'
      description: The answers on whole texts.
    FamilySpec:
      title: FamilySpec
      required:
      - family
      type: object
      properties:
        family:
          title: Family
          type: string
          description: The name of a feature family, such as `word` or `char`.
        language:
          title: Language
          anyOf:
          - enum:
            - en
            - es
            - ar
            - da
            - de
            - fi
            - fr
            - hu
            - it
            - nb
            - nl
            - nn
            - 'no'
            - pt
            - ro
            - ru
            - sv
            - zh
            type: string
          - type: 'null'
          description: For families that need one. By default, the corpus's.
        shortest:
          title: Shortest
          maximum: 8
          minimum: 1.0
          type: integer
          description: The shortest n-gram.
          default: 1
        longest:
          title: Longest
          maximum: 8
          minimum: 1.0
          type: integer
          description: The longest n-gram.
          default: 1
        max_features:
          title: Max Features
          minimum: 1.0
          type: integer
          description: Keep this many of the most widespread features.
          default: 100000
        weight:
          title: Weight
          maximum: 100
          exclusiveMinimum: 0.0
          type: number
          description: The block's length, relative to the others.
          default: 1.0
      additionalProperties: false
      description: One block of features in a recipe.
    FeatureSpec:
      title: FeatureSpec
      type: object
      properties:
        form:
          title: Form
          enum:
          - normal
          - literary
          - layout
          - body
          - raw
          type: string
          description: '`literary` also drops dashes, quotes, italics and accents. `layout` keeps paragraph breaks
            and double spaces, and `body` is that without greetings, sign-offs and signatures. `raw` keeps all typography.'
          default: normal
        mask_names:
          title: Mask Names
          type: boolean
          default: false
        segment_words:
          title: Segment Words
          minimum: 20.0
          type: integer
          description: Longer texts are cut into parts of about this size.
          default: 500
        min_authors:
          title: Min Authors
          minimum: 1.0
          type: integer
          description: Leave out features that fewer authors use.
          default: 1
        families:
          title: Families
          minItems: 1
          type: array
          items:
            $ref: '#/components/schemas/FamilySpec'
          default:
          - family: word
            language: null
            shortest: 1
            longest: 1
            max_features: 100000
            weight: 1.0
          - family: word
            language: null
            shortest: 2
            longest: 2
            max_features: 100000
            weight: 1.0
          - family: char
            language: null
            shortest: 1
            longest: 4
            max_features: 100000
            weight: 1.0
      additionalProperties: false
      description: How a text is read, cut and counted.
    GenreSpec:
      title: GenreSpec
      required:
      - main
      type: object
      properties:
        main:
          title: Main
          type: string
          description: A value of the corpus's `genre` key.
        transfer:
          title: Transfer
          maximum: 1
          exclusiveMinimum: 0.0
          type: number
          description: Outside the main genre, raise a leading label's odds to this power.
          default: 1.0
      additionalProperties: false
      description: Calibrate one genre apart from the corpus's others, which need no labels.
    GridPoint:
      title: GridPoint
      required:
      - segment_words
      - c
      - accuracy
      type: object
      properties:
        segment_words:
          title: Segment Words
          type: integer
        c:
          title: C
          type: number
        accuracy:
          title: Accuracy
          type: number
          description: The best of these flatters. `scores` allow for the choice.
    LearnerSpec:
      title: LearnerSpec
      type: object
      properties:
        kind:
          title: Kind
          enum:
          - svm
          - c45
          - forest
          - ladtree
          - delta
          - cosine_delta
          type: string
          default: svm
        loss:
          title: Loss
          enum:
          - least_squares
          - squared_hinge
          type: string
          description: Least squares suits many labels with few texts each, as in attribution.
          default: least_squares
        c:
          title: C
          exclusiveMinimum: 0.0
          type: number
          description: The cost of a margin error. Lower is more regularised.
          default: 15.0
        idf_power:
          title: Idf Power
          maximum: 2
          minimum: 0.0
          type: number
          description: 0 ignores rarity; 1 is the usual idf.
          default: 0.5
        ratio_power:
          title: Ratio Power
          maximum: 3
          minimum: 0.0
          type: number
          description: Favour features by this power of their naive Bayes log-count ratio.
          default: 0.0
        topics:
          title: Topics
          maximum: 1000
          minimum: 0.0
          type: integer
          description: Latent components of the first block, folded back into its weights.
          default: 0
        balance:
          title: Balance
          type: boolean
          description: Give every label the same total weight in the fit.
          default: false
        stack:
          title: Stack
          type: boolean
          description: Let labels borrow from each other's scores, as ordered ones like age bands can.
          default: false
        ordered:
          title: Ordered
          type: boolean
          description: The labels are steps of a scale, in the order of their names. An SVM then learns each step.
          default: false
        max_columns:
          title: Max Columns
          maximum: 20000
          minimum: 1.0
          type: integer
          description: Trees and Delta use the most widespread features.
          default: 1000
        min_leaf:
          title: Min Leaf
          minimum: 1.0
          type: integer
          description: The fewest segments in a leaf of C4.5 or a forest.
          default: 2
        confidence:
          title: Confidence
          maximum: 0.5
          exclusiveMinimum: 0.0
          type: number
          description: C4.5 prunes more when this is lower.
          default: 0.25
        trees:
          title: Trees
          maximum: 2000
          minimum: 1.0
          type: integer
          description: The size of a forest.
          default: 100
        rounds:
          title: Rounds
          maximum: 2000
          minimum: 1.0
          type: integer
          description: The number of tests in a LADTree.
          default: 10
      additionalProperties: false
      description: The SVM reads tf-idf. The other learners read a table of counts per 100 words.
    Recipe:
      title: Recipe
      required:
      - target
      type: object
      properties:
        target:
          title: Target
          minLength: 1
          type: string
          description: The corpus key to predict.
        task:
          title: Task
          enum:
          - classification
          - verification
          type: string
          description: A verifier tells whether two texts by anyone like its authors have one writer.
          default: classification
        group_by:
          title: Group By
          anyOf:
          - type: string
          - type: 'null'
          description: Documents that share this key stay in one fold. By default `author`, or when that is the
            target, `work`, then `thread`, then `id`.
        folds:
          title: Folds
          maximum: 20
          minimum: 2.0
          type: integer
          default: 5
        max_segments:
          title: Max Segments
          minimum: 1.0
          type: integer
          description: Train on at most this many, spread over a document.
          default: 50
        genre:
          anyOf:
          - $ref: '#/components/schemas/GenreSpec'
          - type: 'null'
        genres:
          anyOf:
          - $ref: '#/components/schemas/AcrossGenres'
          - type: 'null'
        equal_priors:
          title: Equal Priors
          type: boolean
          description: Assume that the labels are equally common, whatever the corpus has.
          default: false
        open_set:
          title: Open Set
          anyOf:
          - type: boolean
          - type: 'null'
          description: Allow for a writer who has none of the labels. True by default for `author`.
        none_prior:
          title: None Prior
          anyOf:
          - exclusiveMaximum: 1.0
            exclusiveMinimum: 0.0
            type: number
          - type: 'null'
          description: Allow for a writer who has none of the labels, with this probability before the text is read.
        features:
          $ref: '#/components/schemas/FeatureSpec'
          default:
            form: normal
            mask_names: false
            segment_words: 500
            min_authors: 1
            families:
            - family: word
              language: null
              longest: 1
              max_features: 100000
              shortest: 1
              weight: 1.0
            - family: word
              language: null
              longest: 2
              max_features: 100000
              shortest: 2
              weight: 1.0
            - family: char
              language: null
              longest: 4
              max_features: 100000
              shortest: 1
              weight: 1.0
        selector:
          anyOf:
          - $ref: '#/components/schemas/SelectorSpec'
          - type: 'null'
        learner:
          $ref: '#/components/schemas/LearnerSpec'
          default:
            kind: svm
            loss: least_squares
            c: 15.0
            idf_power: 0.5
            ratio_power: 0.0
            topics: 0
            balance: false
            stack: false
            max_columns: 1000
            min_leaf: 2
            confidence: 0.25
            trees: 100
            rounds: 10
        combine:
          title: Combine
          enum:
          - mean
          - vote
          type: string
          description: How a long text's segments give one answer.
          default: mean
        search:
          anyOf:
          - $ref: '#/components/schemas/SearchSpec'
          - type: 'null'
        verifier:
          anyOf:
          - $ref: '#/components/schemas/VerifierSpec'
          - type: 'null'
      additionalProperties: false
      description: How to turn a corpus into a model.
    SearchSpec:
      title: SearchSpec
      type: object
      properties:
        segment_words:
          title: Segment Words
          type: array
          items:
            minimum: 20.0
            type: integer
          default: []
        c:
          title: C
          type: array
          items:
            exclusiveMinimum: 0.0
            type: number
          default: []
      additionalProperties: false
      description: Try every pair, and keep the most accurate. An empty list keeps the recipe's own value.
    SelectorSpec:
      title: SelectorSpec
      type: object
      properties:
        method:
          title: Method
          enum:
          - rd
          - zeta
          - iota
          - cov
          type: string
          default: rd
        top:
          title: Top
          minimum: 1.0
          type: integer
          default: 2000
        chunks:
          title: Chunks
          maximum: 200
          minimum: 2.0
          type: integer
          description: Pool a label's segments into this many, for stable rates.
          default: 20
      additionalProperties: false
      description: Keep the features that best tell each label from the rest.
    TopFeature:
      title: TopFeature
      required:
      - family
      - feature
      - weight
      type: object
      properties:
        family:
          title: Family
          type: string
        feature:
          title: Feature
          type: string
        weight:
          title: Weight
          type: number
    Validation:
      title: Validation
      required:
      - method
      - groups
      - scores
      - breakdown
      type: object
      properties:
        method:
          title: Method
          type: string
        groups:
          title: Groups
          type: integer
          description: How many independent authors or works the scores rest on.
        scores:
          title: Scores
          type: array
          items:
            $ref: '#/components/schemas/Scores'
        search:
          title: Search
          type: array
          items:
            $ref: '#/components/schemas/GridPoint'
          default: []
        breakdown:
          $ref: '#/components/schemas/Breakdown'
        stable_features:
          title: Stable Features
          type: object
          additionalProperties:
            type: array
            items:
              type: string
          description: Among a label's ten strongest in more than half of the folds.
          default: {}
    VerifierSpec:
      title: VerifierSpec
      type: object
      properties:
        population:
          title: Population
          anyOf:
          - maxLength: 200
            minLength: 1
            type: string
          - type: 'null'
          description: Who the corpus's writers are, as answers will name them. By default, the corpus's name.
          examples:
          - staff who write to the help desk
        lambdag:
          title: Lambdag
          type: boolean
          description: Use LambdaG, for which the model holds masked sentences of the corpus.
          default: true
        cohort:
          title: Cohort
          maximum: 500
          minimum: 4.0
          type: integer
          description: The most reference vectors to keep.
          default: 80
        pool:
          title: Pool
          minimum: 1.0
          type: integer
          description: How many authors a reference vector averages.
          default: 1
      additionalProperties: false
      description: What a verifier compares texts with. Its methods' weights are learnt.
    ModelTree:
      title: ModelTree
      required:
      - model
      - is_additive
      - trees
      - labels
      - nodes
      - is_complete
      type: object
      properties:
        model:
          $ref: '#/components/schemas/ModelId'
        is_additive:
          title: Is Additive
          type: boolean
          description: 'True for a LADTree: a segment follows every condition that it meets, and its scores are
            the sum of those nodes'' `values`. Otherwise it reaches one leaf, whose `values` are the labels'' shares
            there.'
        trees:
          title: Trees
          type: integer
          description: More than 1 for a forest, whose scores are the mean of its trees'.
        labels:
          title: Labels
          type: array
          items:
            type: string
        nodes:
          title: Nodes
          type: array
          items:
            $ref: '#/components/schemas/TreeNode'
          description: The root, then the two sides of each test.
        is_complete:
          title: Is Complete
          type: boolean
          description: False if nodes were left out for `max_nodes`.
    TreeCondition:
      title: TreeCondition
      required:
      - family
      - feature
      - is_rate
      - threshold
      - is_above
      type: object
      properties:
        family:
          title: Family
          type: string
          examples:
          - word
        feature:
          title: Feature
          type: string
          examples:
          - whilst
        is_rate:
          title: Is Rate
          type: boolean
          description: Whether the threshold is a count per 100 words, and not a measure's own value.
        threshold:
          title: Threshold
          type: number
        is_above:
          title: Is Above
          type: boolean
          description: True for more than the threshold, and false for at most that.
    TreeNode:
      title: TreeNode
      required:
      - parent
      - condition
      - share
      - values
      type: object
      properties:
        parent:
          title: Parent
          anyOf:
          - type: integer
          - type: 'null'
          description: A position in `nodes`, before this one. Null for the root.
        condition:
          anyOf:
          - $ref: '#/components/schemas/TreeCondition'
          - type: 'null'
          description: What takes a segment from the parent to here.
        share:
          title: Share
          type: number
          description: How much of the training weight came here.
        values:
          title: Values
          type: array
          items:
            type: number
          description: By label. An open-set model has one more, for none of them.
    PredictResponse:
      title: PredictResponse
      required:
      - results
      type: object
      properties:
        results:
          title: Results
          type: array
          items:
            anyOf:
            - $ref: '#/components/schemas/PredictionResult'
            - $ref: '#/components/schemas/FailedResult'
          description: In the order of `documents`.
    PredictionResult:
      title: PredictionResult
      required:
      - status
      - id
      type: object
      properties:
        status:
          title: Status
          enum:
          - ok
          - abstained
          type: string
        reason:
          title: Reason
          anyOf:
          - enum:
            - too_short
            - unsupported_language
            - no_model
            - unknown_author
            - other_nationality
            - out_of_domain
            - several_writers
            type: string
          - type: 'null'
        detail:
          title: Detail
          anyOf:
          - type: string
          - type: 'null'
          description: Why it abstained, and what to do.
        label:
          title: Label
          anyOf:
          - type: string
          - type: 'null'
          description: The most probable label.
          examples:
          - GB
        probabilities:
          title: Probabilities
          type: object
          additionalProperties:
            type: number
          description: Calibrated for the text's length, most probable first. If there is a `none_probability`,
            given that the writer has one of these labels.
          default: {}
          examples:
          - AU: 0.07
            CA: 0.03
            GB: 0.71
            IE: 0.12
            NZ: 0.05
            US: 0.02
        none_probability:
          title: None Probability
          anyOf:
          - type: number
          - type: 'null'
          description: That the writer is none of the model's authors, or from none of its countries.
        score:
          title: Score
          anyOf:
          - type: number
          - type: 'null'
          description: The label's score before calibration.
        base:
          title: Base
          anyOf:
          - type: number
          - type: 'null'
          description: The score of a text with no features.
        rest:
          title: Rest
          anyOf:
          - type: number
          - type: 'null'
          description: The sum of the contributions that are not listed.
        features:
          title: Features
          type: array
          items:
            $ref: '#/components/schemas/Feature'
          description: The strongest for and against the label.
          default: []
        path:
          title: Path
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: For trees, the tests that the most typical segment met. In a forest, those of one tree.
        steps:
          title: Steps
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Step'
          - type: 'null'
          description: The tests of `path`, as fields.
        distance:
          title: Distance
          anyOf:
          - type: number
          - type: 'null'
          description: For Delta, the distance to the label.
        votes:
          title: Votes
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Vote'
          - type: 'null'
          description: If segments vote, each one's choice. `score` is then the label's share of them.
        model:
          anyOf:
          - $ref: '#/components/schemas/ModelId'
          - type: 'null'
        warnings:
          title: Warnings
          type: array
          items:
            type: string
          description: What a reader of the answer must also know.
          default: []
        validation:
          anyOf:
          - $ref: '#/components/schemas/AppliedValidation'
          - type: 'null'
          description: The test that is most like this text.
        text:
          title: Text
          anyOf:
          - type: string
          - type: 'null'
          description: One file's prose, which spans index.
        texts:
          title: Texts
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: The prose of pooled files.
        files:
          title: Files
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: The file of each of `texts`.
        removed:
          title: Removed
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: What was left out as not the writer's prose, after the file's name if there are several.
        skipped:
          title: Skipped
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Each file that could not be read, with the cause.
        metadata:
          title: Metadata
          anyOf:
          - type: object
            additionalProperties: true
          - type: 'null'
          description: The document's, if it had any.
        id:
          title: Id
          anyOf:
          - maxLength: 1000
            type: string
          - type: integer
    PredictRequest:
      title: PredictRequest
      required:
      - documents
      type: object
      properties:
        documents:
          title: Documents
          type: array
          items:
            $ref: '#/components/schemas/BatchDocument'
          description: An invalid document gets an `error` in its place, and does not fail the others.
        top_features:
          title: Top Features
          anyOf:
          - maximum: 1000
            minimum: 0.0
            type: integer
          - type: 'null'
          description: How many to list. 0 skips the explanation.
          default: 10
        cache:
          title: Cache
          anyOf:
          - type: boolean
          - type: 'null'
          description: False keeps the text's feature counts out of the cache.
          default: true
      additionalProperties: false
      examples:
      - documents:
        - id: letter-1
          text: We took the train up to Leeds on Saturday, and it rained the whole way. My mum had packed far too
            many sandwiches, so we shared them with the couple opposite whilst the guard apologised for the delay.
        top_features: 3
    Alias:
      title: Alias
      required:
      - name
      - version
      - alias
      type: object
      properties:
        name:
          title: Name
          type: string
          examples:
          - nationality-en-modern-svm
        version:
          title: Version
          type: string
          examples:
          - 3f9c2a71b0de
        alias:
          title: Alias
          type: string
          examples:
          - default
    AliasRequest:
      title: AliasRequest
      required:
      - version
      type: object
      properties:
        version:
          title: Version
          type: string
          examples:
          - 3f9c2a71b0de
      additionalProperties: false
    Imported:
      title: Imported
      required:
      - name
      - version
      - is_default
      type: object
      properties:
        name:
          title: Name
          type: string
          examples:
          - nationality-en-modern-svm
        version:
          title: Version
          type: string
          examples:
          - 3f9c2a71b0de
        is_default:
          title: Is Default
          type: boolean
          description: Whether the bare name now means this version.
    Job:
      title: Job
      required:
      - id
      - kind
      - status
      - progress
      - created_at
      type: object
      properties:
        id:
          title: Id
          type: string
          examples:
          - 01a2b3c4d5e69f8e7d6c5b4a39281706
        kind:
          title: Kind
          enum:
          - training
          - scoring
          - evaluation
          - linking
          type: string
        status:
          title: Status
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          type: string
        progress:
          title: Progress
          type: number
          description: The share done, from 0 to 1.
        step:
          title: Step
          anyOf:
          - type: string
          - type: 'null'
          description: What a running job is doing, or why a queued one has to wait.
        model:
          title: Model
          anyOf:
          - type: string
          - type: 'null'
          description: The name being trained, or the model being applied.
        created_at:
          title: Created At
          type: string
          format: date-time
        ended_at:
          title: Ended At
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        expires_at:
          title: Expires At
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          description: When the record and its result are deleted.
        result:
          title: Result
          anyOf:
          - type: object
            additionalProperties: true
          - type: 'null'
          description: 'Of training: `name`, `version`, `is_default`, `accuracy`, `majority_baseline` and `warnings`.
            Of scoring: `documents`, `failed` and `format`. Of an evaluation: the scores. Of a linking: how many
            accounts were `compared` and `left_out`, how many `pairs` and `groups` there are, and `warnings`. Each
            has `reading`, which lists the files that were skipped and what was removed from the others.'
        error:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
    Failure:
      title: Failure
      required:
      - title
      - status
      - detail
      type: object
      properties:
        type:
          title: Type
          type: string
          default: about:blank
        title:
          title: Title
          type: string
        status:
          title: Status
          type: integer
        detail:
          title: Detail
          type: string
        errors:
          title: Errors
          type: array
          items:
            type: object
            additionalProperties:
              type: string
          description: Each `field` at fault, and its `cause`.
          default: []
        limit:
          anyOf:
          - $ref: '#/components/schemas/Limit'
          - type: 'null'
      description: Why a job or one of its documents failed, with the members of an RFC 9457 problem.
    TrainingRequest:
      title: TrainingRequest
      required:
      - documents
      type: object
      properties:
        target:
          title: Target
          anyOf:
          - type: string
          - type: 'null'
          description: The key to predict. For a verifier, `author` by default.
        task:
          title: Task
          anyOf:
          - enum:
            - classification
            - verification
            type: string
          - type: 'null'
        group_by:
          title: Group By
          anyOf:
          - type: string
          - type: 'null'
          description: Documents that share this key stay in one fold. `id` says that none are related.
        open_set:
          title: Open Set
          anyOf:
          - type: boolean
          - type: 'null'
          description: Allow for a writer who has none of the labels. True by default for `author`.
        recipe:
          title: Recipe
          anyOf:
          - type: object
            additionalProperties: true
          - type: 'null'
          description: Any keys of the `Recipe` schema. The rest are chosen for the task.
        make_default:
          title: Make Default
          anyOf:
          - type: boolean
          - type: 'null'
          description: Serve this version, even in place of another or if it is weak.
          default: false
        documents:
          title: Documents
          minItems: 1
          type: array
          items:
            $ref: '#/components/schemas/LabelledDocument'
      additionalProperties: false
      examples:
      - documents:
        - author: Ash
          gender: female
          id: letter-1
          text: We took the train up to Leeds on Saturday, and it rained the whole way. My mum had packed far too
            many sandwiches, so we shared them with the couple opposite whilst the guard apologised for the delay.
        target: author
    LabelledDocument:
      title: LabelledDocument
      required:
      - text
      type: object
      properties:
        id:
          title: Id
          anyOf:
          - maxLength: 1000
            type: string
          - type: integer
          - type: 'null'
          description: By default, its place in the list.
        text:
          title: Text
          type: string
      additionalProperties: true
      description: Every other key is a label, such as `author`, `gender` or `thread`.
    EvaluationRequest:
      title: EvaluationRequest
      required:
      - documents
      type: object
      properties:
        target:
          title: Target
          anyOf:
          - type: string
          - type: 'null'
          description: The key that holds the true label. By default, the model's.
        documents:
          title: Documents
          minItems: 1
          type: array
          items:
            $ref: '#/components/schemas/LabelledDocument'
      additionalProperties: false
      examples:
      - documents:
        - author: Ash
          gender: female
          id: letter-1
          text: We took the train up to Leeds on Saturday, and it rained the whole way. My mum had packed far too
            many sandwiches, so we shared them with the couple opposite whilst the guard apologised for the delay.
    ScoringRequest:
      title: ScoringRequest
      required:
      - documents
      type: object
      properties:
        traits:
          title: Traits
          anyOf:
          - minItems: 1
            type: array
            items:
              enum:
              - author
              - nationality
              - gender
              - age
              type: string
          - type: 'null'
          default:
          - author
          - nationality
          - gender
          - age
        language:
          title: Language
          anyOf:
          - pattern: ^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,5}$
            type: string
          - type: 'null'
          description: '`en-GB` is `en`. Detected by default.'
          examples:
          - en
        register:
          title: Register
          anyOf:
          - enum:
            - modern
            - literary
            type: string
          - type: 'null'
          description: Detected by default.
        method:
          title: Method
          anyOf:
          - enum:
            - svm
            - tree
            - rd
            type: string
          - type: 'null'
          description: '`tree` and `rd` are smaller and easier to read, but less accurate.'
          default: svm
        models:
          title: Models
          anyOf:
          - type: object
            additionalProperties:
              type: string
          - type: 'null'
          description: By trait, a model reference to use in place of the bundled model.
        top_features:
          title: Top Features
          anyOf:
          - maximum: 1000
            minimum: 0.0
            type: integer
          - type: 'null'
          description: How many to list. 0 skips the explanation.
          default: 0
        priors:
          title: Priors
          anyOf:
          - type: object
            additionalProperties:
              type: object
              additionalProperties:
                minimum: 0.0
                type: number
            examples:
            - gender:
                female: 0.5
                male: 0.5
          - type: 'null'
          description: By trait, how common each of the model's labels is among the possible writers.
        cache:
          title: Cache
          anyOf:
          - type: boolean
          - type: 'null'
          description: False keeps the text's feature counts out of the cache.
          default: true
        format:
          title: Format
          anyOf:
          - enum:
            - jsonl
            - csv
            type: string
          - type: 'null'
          default: jsonl
        model:
          title: Model
          anyOf:
          - type: string
          - type: 'null'
          description: Apply this one model, in place of a profile.
        pool_by:
          title: Pool By
          anyOf:
          - type: string
            const: author
          - type: 'null'
          description: One answer for all the documents of each `author`.
        documents:
          title: Documents
          minItems: 1
          type: array
          items:
            $ref: '#/components/schemas/ScoringDocument'
          description: An invalid document gets an `error` in its place, and does not fail the others.
      additionalProperties: false
      examples:
      - documents:
        - id: letter-1
          text: We took the train up to Leeds on Saturday, and it rained the whole way. My mum had packed far too
            many sandwiches, so we shared them with the couple opposite whilst the guard apologised for the delay.
        format: csv
    ScoringDocument:
      title: ScoringDocument
      required:
      - id
      type: object
      properties:
        text:
          title: Text
          anyOf:
          - type: string
          - type: 'null'
          description: Send this or `texts`.
        texts:
          title: Texts
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Many short pieces by one writer, in any order.
        id:
          title: Id
          anyOf:
          - maxLength: 1000
            type: string
          - type: integer
          examples:
          - letter-1
        language:
          title: Language
          anyOf:
          - pattern: ^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,5}$
            type: string
          - type: 'null'
          description: In place of the request's, for this document.
        metadata:
          title: Metadata
          anyOf:
          - type: object
            additionalProperties: true
          - type: 'null'
          description: Comes back untouched with the answer. Up to 10,000 bytes.
        author:
          title: Author
          anyOf:
          - maxLength: 1000
            type: string
          - type: 'null'
          description: For `pool_by`.
      additionalProperties: false
    JobList:
      title: JobList
      required:
      - jobs
      type: object
      properties:
        jobs:
          title: Jobs
          type: array
          items:
            $ref: '#/components/schemas/Job'
          description: Newest first.
    Health:
      title: Health
      type: object
      properties:
        status:
          title: Status
          type: string
          default: ok
          const: ok
    Readiness:
      title: Readiness
      required:
      - status
      - models
      - cache
      - storage
      type: object
      properties:
        status:
          title: Status
          enum:
          - ok
          - degraded
          type: string
          description: '`degraded` still answers with the bundled models.'
        models:
          title: Models
          type: integer
          description: Bundled models loaded.
        cache:
          title: Cache
          enum:
          - ok
          - unreachable
          type: string
        storage:
          title: Storage
          enum:
          - ok
          - unreachable
          type: string
          description: Where your own models and the jobs are kept.
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: One of the keys in WHOWROTE_API_KEYS.
tags:
- name: profile
- name: casework
- name: features
- name: characteristic
- name: models
- name: jobs
- name: health
security:
- bearer: []
- {}
