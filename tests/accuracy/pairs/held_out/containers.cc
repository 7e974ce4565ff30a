/* libstdc++: the choice of container, algorithm or string type. */
#include "../pairs.h"

#include <algorithm>
#include <deque>
#include <list>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace
{

constexpr size_t COUNT = 20000, TEXT_BYTES = 100000, QUEUE_LENGTH = 500;
std::vector<uint32_t> numbers, ordered, scratch;
std::set<uint32_t> tree;
std::vector<std::string> words;
std::string text;

void setup()
{
    const uint32_t *random = random_words(COUNT, 1 << 30);
    numbers.assign(random, random + COUNT);
    tree = {numbers.begin(), numbers.end()};
    ordered.assign(tree.begin(), tree.end());
    text = random_text(TEXT_BYTES);
    std::istringstream stream(text);
    words.clear();
    for (std::string word; stream >> word;)
        words.push_back(word);
}

template <class Map> uint64_t count_words()
{
    Map counts;
    for (const std::string &word : words)
        counts[word]++;
    return counts.size();
}

template <class Sort> uint64_t median_by(Sort sort)
{
    scratch = numbers;
    sort(scratch.begin(), scratch.end());
    return scratch[COUNT / 2];
}

using Place = std::vector<uint32_t>::iterator;

void heap_sort(Place first, Place last)
{
    std::make_heap(first, last);
    std::sort_heap(first, last);
}

template <class Find> uint64_t find_each(Find find)
{
    uint64_t sum = 0;
    for (uint32_t number : numbers)
        sum += find(number);
    return sum;
}

uint32_t in_tree(uint32_t number)
{
    return *tree.find(number);
}

uint32_t in_vector(uint32_t number)
{
    return *std::lower_bound(ordered.begin(), ordered.end(), number);
}

template <class Queue> uint64_t pass_through()
{
    Queue queue(QUEUE_LENGTH);
    uint64_t sum = 0;
    for (int pass = 0; pass < 5; pass++)
        for (uint32_t number : numbers) {
            queue.push_back(number);
            sum = fold(sum, queue.front());
            queue.pop_front();
        }
    return sum;
}

uint64_t join_by_stream()
{
    std::ostringstream stream;
    for (size_t i = 0; i < COUNT / 4; i++)
        stream << words[i] << '=' << numbers[i] << '\n';
    return stream.str().size();
}

uint64_t join_by_append()
{
    std::string joined;
    for (size_t i = 0; i < COUNT / 4; i++)
        joined += words[i] + '=' + std::to_string(numbers[i]) + '\n';
    return joined.size();
}

template <class String> uint64_t split()
{
    const String whole = text;
    uint64_t sum = 0;
    for (size_t at = 0, end; (end = whole.find(' ', at)) != String::npos; at = end + 1) {
        String word = whole.substr(at, end - at);
        sum = fold(sum, std::hash<String>{}(word));
    }
    return sum;
}

VARIANT(by_sort, median_by(std::sort<Place>))
VARIANT(by_stable_sort, median_by(std::stable_sort<Place>))
VARIANT(by_heap_sort, median_by(heap_sort))
VARIANT(search_tree, find_each(in_tree))
VARIANT(search_vector, find_each(in_vector))

} // namespace

extern "C" const struct pair container_pairs[] = {
    {"map-unordered", PLAIN, SAME, setup, count_words<std::map<std::string, int>>,
     count_words<std::unordered_map<std::string, int>>, "counting words in a map vs a hash map"},
    {"sort-stable", PLAIN, SAME, setup, by_sort, by_stable_sort, "std::sort vs std::stable_sort"},
    {"sort-heap", PLAIN, SAME, setup, by_sort, by_heap_sort, "std::sort vs a heap sort"},
    {"set-vector", PLAIN, SAME, setup, search_tree, search_vector,
     "searching a std::set vs a sorted vector"},
    {"list-deque", PLAIN, SAME, setup, pass_through<std::list<uint32_t>>,
     pass_through<std::deque<uint32_t>>, "a queue as a std::list vs a std::deque"},
    {"stream-append", PLAIN, SAME, setup, join_by_stream, join_by_append,
     "building text with a stream vs by appending strings"},
    {"string-view", PLAIN, SAME, setup, split<std::string>, split<std::string_view>,
     "splitting text into strings vs views"},
    {},
};
