"""The records that pass from readers to finders to the store. Other packages import them from here."""

from schulcrawler.model.content import (
    GENERATED_TEXT,
    MAX_PICTURES,
    MAX_SCANNED_PAGES,
    NEW_PART,
    QR_CODE,
    Area,
    Content,
    Copy,
    CopyKind,
    Hiding,
    Link,
    OnlyIn,
    Outline,
    Picture,
    PictureFile,
    PictureHint,
    Segment,
    Trait,
)
from schulcrawler.model.matches import Hit, Match, PersonList, TextMatch, checksum_of
from schulcrawler.model.outcomes import (
    CAPS,
    CUT_SHORT,
    DENIALS,
    FOR_OCR,
    GONE,
    HALF_ANSWERS,
    LEFT_OVER,
    MAX_WAIT,
    REFUSALS,
    Coverage,
    Crawl,
    Obstacle,
    Reason,
    Skip,
    explain,
)
from schulcrawler.model.ratings import BaseConcern, Concern, Doubt
from schulcrawler.model.readings import (
    GENERATED,
    INDIRECT,
    SERIALISED_URL,
    Budget,
    Notice,
    PageUrl,
    Reading,
    Role,
    Scope,
    SiteLink,
    TextSignature,
    Via,
    path_of,
)
from schulcrawler.model.tokens import without_tokens
from schulcrawler.model.vocabulary import (
    Confidence,
    Detail,
    Disguise,
    Holder,
    Kind,
    LinkRole,
    PhoneType,
    Place,
    Severity,
    Source,
)
