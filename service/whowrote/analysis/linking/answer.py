"""The answer to which accounts are one writer."""

from pydantic import BaseModel, Field

from whowrote.learning.card import ModelId, VerifierValidation


class LinkedPair(BaseModel):
    accounts: list[str] = Field(description="Two names, in alphabetical order.", examples=[["ash", "birch_2"]])
    log10_lr: float = Field(description="Positive for one writer, negative for two.")
    verbal: str = Field(examples=["moderate support for the same writer"])
    probability: float = Field(description="That they are one writer, allowing for how many pairs were tried.")


class Linking(BaseModel):
    pairs: list[LinkedPair] = Field(description="Best first. Every compared account's best pair is among them.")
    groups: list[list[str]] = Field(description="Accounts that are probably one writer, two or more in each.")
    compared: int = Field(description="How many accounts were compared.")
    left_out: dict[str, str] = Field(description="By account, why it was not compared.")
    language: str = Field(description="That of most accounts. ISO 639.")
    population: str = Field(description="The writers that the ratios are against.")
    warnings: list[str]
    validation: VerifierValidation
    model: ModelId
