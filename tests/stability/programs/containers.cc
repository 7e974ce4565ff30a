// Regions of a C++ program: containers, virtual calls, exceptions and threads.
#include "cases.h"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <stdexcept>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

UNUSED_EDIT(first)

namespace
{

std::unordered_map<std::string, int> words;
std::vector<std::string> names;

void make_words()
{
    for (int i = 0; i < WORK(1000); i++) {
        names.push_back("a name that is not short, number " + std::to_string(i));
        words[names.back()] = i;
    }
}

void find_words()
{
    long sum = 0;
    for (const std::string &name : names)
        sum += words.find(name)->second;
    BENCHGRIND_ESCAPE(sum);
}

std::map<int, int> tree;

void make_tree()
{
    for (int i = 0; i < 2000; i++)
        tree[i * 7919 % 2003] = i;
}

void search_tree()
{
    size_t found = 0;
    for (int i = 0; i < WORK(5000); i++)
        found += tree.count(i * 31 % 2003);
    BENCHGRIND_ESCAPE(found);
}

UNUSED_EDIT(second)

std::vector<unsigned> numbers;

void make_numbers()
{
    numbers.resize(WORK(5000));
}

void shuffle_and_sort()
{
    std::mt19937 generator{std::random_device{}()};
    std::generate(numbers.begin(), numbers.end(), generator);
    std::sort(numbers.begin(), numbers.end());
}

struct Shape {
    virtual ~Shape() = default;
    virtual double area() const = 0;
};

template <int sides> struct Polygon : Shape {
    double area() const override
    {
        return sides * 0.433;
    }
};

std::vector<std::unique_ptr<Shape>> shapes;

void make_shapes()
{
    for (int i = 0; i < WORK(300); i++) {
        shapes.push_back(std::make_unique<Polygon<3>>());
        shapes.push_back(std::make_unique<Polygon<5>>());
    }
}

void virtual_calls()
{
    double sum = 0;
    for (const auto &shape : shapes)
        sum += shape->area();
    BENCHGRIND_ESCAPE(sum);
}

void fill_map()
{
    std::unordered_map<int, std::string> map;
    for (int i = 0; i < WORK(2000); i++)
        map[i * 7] = std::string(20 + i % 30, 'x');
    BENCHGRIND_CLOBBER();
}

UNUSED_EDIT(third)

void exceptions()
{
    for (int i = 0; i < WORK(50); i++) {
        try {
            throw std::runtime_error("expected");
        } catch (const std::exception &) {
            BENCHGRIND_CLOBBER();
        }
    }
}

void shared_map()
{
    std::mutex mutex;
    std::unordered_map<int, int> counts;
    std::vector<std::thread> workers;
    for (unsigned worker = 0; worker < std::thread::hardware_concurrency(); worker++)
        workers.emplace_back([&] {
            for (int i = 0; i < WORK(5000); i++) {
                std::lock_guard<std::mutex> guard(mutex);
                counts[i % 500]++;
            }
        });
    for (std::thread &worker : workers)
        worker.join();
}

} // namespace

const Case first_cases[] = {
    {"find-words", make_words, find_words},
    {"search-tree", make_tree, search_tree},
    {nullptr, nullptr, nullptr},
};

const Case second_cases[] = {
    {"shuffle-and-sort", make_numbers, shuffle_and_sort},
    {"virtual-calls", make_shapes, virtual_calls},
    {nullptr, nullptr, nullptr},
};

const Case last_cases[] = {
    {"fill-map", nullptr, fill_map},
    {"exceptions", nullptr, exceptions},
    {"shared-map", nullptr, shared_map},
    {nullptr, nullptr, nullptr},
};
