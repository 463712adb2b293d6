"""What a cluster study answers. A row is a document, one of its samples, or an author's pooled texts."""

from pydantic import BaseModel, Field


class ClusteredDocument(BaseModel):
    id: str
    author: str | None
    words: int
    nearest: str = Field(description="The id of the closest other row.")
    nearest_distance: float


class ConsensusBranch(BaseModel):
    documents: list[str]
    support: float = Field(description="The share of the trees that have this group.")


class PrincipalComponents(BaseModel):
    coordinates: list[list[float]] = Field(description="Each row's scores on the first two components.")
    explained: list[float] = Field(description="The share of the variance that each component explains.")
    loadings: list[list[float]] = Field(description="Each feature's weights in them, in the order of `features`.")


class NetworkEdge(BaseModel):
    source: str
    target: str
    weight: float = Field(description="Each end adds 3, 2 or 1 if the other is among its three nearest, in each tree.")


class ClusterPlots(BaseModel):
    """Each is an SVG document."""

    tree: str
    pca: str
    loadings: str
    mds: str
    network: str


class ClusterStudy(BaseModel):
    title: str
    warnings: list[str]
    documents: list[ClusteredDocument] = Field(description="The rows, in the order of the documents.")
    features: list[str] = Field(description="The words or n-grams compared, commonest first.")
    distances: list[list[float]] = Field(
        description="A square table of the rows. A consensus gives its largest size's, at its lowest culling."
    )
    newick: str = Field(description="The tree, whose leaves are ids. A consensus has each branch's support as a label.")
    branches: list[ConsensusBranch] = Field(description="The groups of a consensus tree. Otherwise it is empty.")
    coordinates: list[list[float]] = Field(description="A point for each row, by classical multidimensional scaling.")
    pca: PrincipalComponents
    edges: list[NetworkEdge] = Field(description="The undirected network of nearest neighbours.")
    plots: ClusterPlots | None = Field(default=None, description="Only if the request sets `files`.")
    files: dict[str, str] | None = Field(
        default=None,
        description="The text of `tree.nwk`, `frequencies.csv`, `distances.csv` and `edges.csv`, if `files` is set.",
    )
