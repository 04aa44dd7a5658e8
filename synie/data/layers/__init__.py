"""The kinds of annotation that a record can carry. Each has a module, with all that depends on the kind."""

from synie.data.layers.chains import ChainLayer
from synie.data.layers.graph import GraphLayer
from synie.data.layers.happened import HappenedLayer
from synie.data.layers.label import LabelLayer
from synie.data.layers.layer import LAYERS, Layer, layer_named
from synie.data.layers.relations import RelationLayer
from synie.data.layers.roles import RoleLayer
from synie.data.layers.senses import SenseLayer
from synie.data.layers.spans import EntityLayer, SpanLayer
from synie.data.layers.tags import TagLayer
from synie.data.layers.tree import TreeLayer

FRAMES = RoleLayer("frames", "semantic role labelling", "srl").register()
SENSES = SenseLayer("senses", "predicate sense disambiguation").register()
HAPPENED = HappenedLayer("happened", "event factuality").register()
POS = TagLayer("pos", "part-of-speech tagging").register()
LEMMAS = TagLayer("lemmas", "lemmatisation").register()
ENTITIES = EntityLayer("entities", "named entity recognition", "ner").register()
RELATIONS = RelationLayer("relations", "relation extraction", "tacred").register()
TREE = TreeLayer("heads", "dependency parsing", "parse").register()
GRAPH = GraphLayer("graph", "semantic parsing").register()
LABEL = LabelLayer("label", "text classification", "accuracy").register()
CHAINS = ChainLayer("chains", "coreference resolution", "coref").register()

__all__ = ["LAYERS", "Layer", "SpanLayer", "layer_named"]
