"""Sheets on several subjects, and questions about them. All are model-written; each answer is a plain loop's."""

import csv
import random
from collections import defaultdict
from datetime import date, timedelta
from io import StringIO
from math import fsum
from statistics import mean, median
from types import SimpleNamespace

chance = random.Random()


def pick(*options):
    return lambda n: chance.choice(options)


def whole(low, high, step=1):
    return lambda n: chance.randrange(low, high + 1, step)


def day(year, days=365):
    return lambda n: date(year, 1, 1) + timedelta(chance.randrange(days))


def sometimes(make):
    return lambda n: make(n) if chance.random() < 0.8 else None


def person(n):
    first = "Ada Bram Cleo Dev Esme Finn Gita Hugo Iris Joss Kira Leif".split()
    return f"{first[n % 12]} {'Ashby Birch Corr Dunn Eland Frost Gale Hart Innes Joyce'.split()[n // 12]}"


def korean_name(n):
    return (
        "김이박최정강조윤장임"[n % 10] + "민준 서연 도윤 하은 시우 지아 준서 수빈 예준 다인 건우 소율".split()[n // 10]
    )


class Sheet:
    def __init__(self, name, count, /, **columns):
        """A column is (header, maker), with a format if it has one."""
        self.name, self.columns = name, columns
        chance.seed(name)
        self.rows = [SimpleNamespace(**{key: each[1](n) for key, each in columns.items()}) for n in range(count)]

    def saved(self):
        writer = csv.writer(text := StringIO())
        writer.writerow(column[0] for column in self.columns.values())
        for row in map(vars, self.rows):
            forms = {key: [*each, "{}"][2] for key, each in self.columns.items()}
            writer.writerow("" if row[key] is None else form.format(row[key]) for key, form in forms.items())
        return text.getvalue().encode()

    def where(self, test=None):
        return [row for row in self.rows if not test or test(row)]

    def count(self, test=None):
        return len(self.where(test))

    def values(self, key, test=None):
        return [value for row in self.where(test) if (value := getattr(row, key)) is not None]

    def sum(self, key, test=None):
        return sum(self.values(key, test))

    def mean(self, key, test=None):
        return mean(self.values(key, test))

    def median(self, key, test=None):
        return median(self.values(key, test))

    def distinct(self, key, test=None):
        return len(set(self.values(key, test)))

    def top(self, group, key=None, how=fsum, count=1, test=None, sign=-1):
        groups = defaultdict(list)
        for row in self.where(test):
            if getattr(row, group) is not None and (value := getattr(row, key) if key else 1) is not None:
                groups[getattr(row, group)].append(value)
        return sorted(groups, key=lambda name: sign * how(groups[name]))[:count]
